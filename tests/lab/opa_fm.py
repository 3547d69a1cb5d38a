"""An Omni-Path fabric of `ibwire run --fake --opa`, managed by Debian's real opa-fm.

    with OpaFabric(fat_tree(2, 2, 4), settings={"Sm/Lmc": 1}) as fabric:
        print(fabric.run("opasaquery", "-o", "node", node="node3").stdout)
"""

import contextlib
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from lab.faked import FakedFabric
from lab.unpacked import LabError, unpacked

# The manager insists on /var/lib/opa-fm, and so gets a /var/lib of its own. It stays in our network
# namespace, since the run's socket is there.
IN_NAMESPACES = ["unshare", "--map-root-user", "--mount", "sh", "-ec", """
    mount -t tmpfs none /var/lib
    mkdir /var/lib/opa-fm
    [ ! -e /dev/infiniband ] || mount -t tmpfs none /dev/infiniband
    exec "$@"
""", "sh"]

# What differs from the package's own opafm.xml, below its <Common>.
SETTINGS = {
    "Shared/CoreDumpLimit": 0,
    "Sm/SmPerfDebug": 1,  # Only then does it log the end of a sweep's last step.
    "Pm/Start": 0,
    # Or they resend after 35 ms, and give up after 750, which a busy machine can exceed.
    "Sm/MinRespTimeout": 0,
    "Sm/RespTimeout": 1000,
    "Pm/MinRespTimeout": 0,
    "Pm/RespTimeout": 1000,
    "Pm/ShortTermHistory/Enable": 0,
}
SWEPT = "topology_congestion: END"
COMPLAINT = re.compile(r"\b(WARN|WARNING|ERROR|FATAL)\b|COND:#\d+ [^|]*error")


def configuration(settings, edit=None):
    """The package's opafm.xml with each setting made, and then passed to `edit` as an element."""
    root = ElementTree.parse(unpacked("opa-fm", "test") / "etc/opa-fm/opafm.xml").getroot()
    for path, value in settings.items():
        element = root.find("Common")
        for name in path.split("/"):
            found = element.find(name)
            element = found if found is not None else ElementTree.SubElement(element, name)
        element.text = str(value)
    if edit:
        edit(root)
    return ElementTree.tostring(root, encoding="unicode")


class OpaFabric(FakedFabric):
    """opa-fm starts on entry and sweeps once, unless `managed` is false or `built_in_sm` is given.

    `settings` are paths below <Common> in opafm.xml, with their values: {"Pm/Start": 1} starts the
    performance manager. `edit` is given the file's root element, for any other change.
    """

    device = "hfi1_0"
    run_options = ("--opa",)

    def __init__(self, topology, *, settings=None, edit=None, **options):
        super().__init__(topology, **options)
        nodes = len(re.findall(r"^(?:Hca|Ca|Switch)\b", topology, re.M))
        self._settings = SETTINGS | {"Shared/SubnetSize": max(nodes, 100)} | (settings or {})
        self._edit = edit

    def environment(self, node=None):
        env = super().environment(node)
        return env | {"PATH": f"{env['PATH']}:{unpacked('opa-basic-tools', 'test')}/usr/sbin"}

    def start_sm(self, node=None, options=(), under=(), until=SWEPT):
        """Starts opa-fm, as an argument of the command `under`, and waits for a log line."""
        home = Path(tempfile.mkdtemp(prefix="opa-fm-", dir=self.folder))
        log = home / "log"
        (home / "opafm.xml").write_text(
            configuration(self._settings | {"Shared/LogFile": log}, self._edit))
        program = unpacked("opa-fm", "test") / "usr/lib/opa-fm/runtime/sm"
        with log.open("a") as output:
            sm = self.start(*IN_NAMESPACES, *under, program, "-e", "sm_0", "-n", "-X",
                            home / "opafm.xml", *options, node=node, stdin=subprocess.DEVNULL,
                            stdout=output, stderr=output)
        sm.log = log
        self.await_log(until, sm=sm)
        return sm

    def log(self, sm=None):
        return (sm or self.sm).log.read_text(errors="replace")

    def await_log(self, pattern, sm=None, start=0):
        """Waits for a regular expression in the log, from the character at `start` on."""
        sm = sm or self.sm

        def is_logged():
            log = self.log(sm)
            if log.count("too many errors during sweep") > 2:  # It would try for ever.
                raise LabError(f"opa-fm cannot sweep:\n{log[-2000:]}")
            return re.search(pattern, log[start:])

        self._wait("opa-fm", sm, sm.log, is_logged)

    @contextlib.contextmanager
    def changing(self):
        """Around what adds or removes ports. Waits for a whole sweep that counts otherwise.

        Just any sweep would not do, since an earlier change may have brought more than one.
        """
        log = self.log()
        census = re.findall(r"CYCLE END\. (.* total ports)", log)[-1]
        yield
        self.await_log(rf"(?s)CYCLE START.*CYCLE END\. (?!{census})[^\n]* total ports.*{SWEPT}",
                       start=len(log))

    def change(self, *arguments):
        """`ibwire sim`, and then waits until opa-fm has swept because of it."""
        with self.changing():
            self.sim(*arguments)

    def complaints(self):
        """The warnings and errors in the log."""
        return [line for line in self.log().splitlines() if COMPLAINT.search(line)]
