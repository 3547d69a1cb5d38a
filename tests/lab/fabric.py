"""A fabric simulated by ibsim and managed by a real OpenSM.

    with Fabric(fat_tree(2, 2, 4)) as fabric:
        print(fabric.run("saquery", "NR", node="node3").stdout)
"""

import contextlib
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

from lab.unpacked import LabError, unpacked

PATIENCE_S = 300


def search_path():
    """A user's PATH lacks Debian's infiniband-diags, and anyone's lacks OpenSM and osmtest."""
    return f"{os.environ['PATH']}:/usr/sbin:/sbin:{unpacked('opensm', 'test')}/usr/sbin"


def default_preloads():
    build = Path(os.environ.get("IBWIRE_BUILD") or Path(__file__).parents[2] / "build")
    libraries = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
    return [build.resolve() / "tests/lab/whole_tables.so", libraries / "umad2sim/libumad2sim.so"]


class Fabric:
    """`topology` is the text of an ibsim topology. A node of None means the first in it.

    OpenSM starts on entry unless `managed` is false; `start_sm` starts another.
    ibsim takes ten programs at a time, OpenSM included.
    """

    device = "ibsim0"

    def __init__(self, topology, *, managed=True, sm_node=None, sm_options=(), preloads=None):
        self._topology = topology
        self._first_sm = {"node": sm_node, "options": sm_options} if managed else None
        self._preloads = preloads or default_preloads()
        self._cleanup = contextlib.ExitStack()

    def __enter__(self):
        with contextlib.ExitStack() as undo:
            undo.push(self)
            self.folder = Path(tempfile.mkdtemp(prefix="ibwire-lab-"))
            self._cleanup.callback(shutil.rmtree, self.folder)
            self._start_simulator()
            self._refuse_real_devices()
            self.sm = self.start_sm(**self._first_sm) if self._first_sm else None
            undo.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def environment(self, node=None):
        """For a program on `node`. ibsim needs its working directory to be writable."""
        foreign = ("IBSIM_", "SIM_", "OSM_")  # These could lead to someone else's simulator.
        env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        env["PATH"] = search_path()
        env["LD_PRELOAD"] = ":".join(map(str, self._preloads))
        env["ASAN_OPTIONS"] = f"suppressions='{Path(__file__).resolve().with_name('ibsim.supp')}'"
        env["IBSIM_SOCKNAME"] = self.folder.name
        env["IBWIRE_LAB_FOLDER"] = str(self.folder)
        if node:
            env["SIM_HOST"] = node
        return env

    def run(self, *command, node=None, env=None, **options):
        """`subprocess.run` in `folder`: by default it captures text, and raises on failure."""
        check = options.pop("check", True)
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True,
                    "cwd": self.folder, "timeout": PATIENCE_S}
        done = subprocess.run(command, env=self.environment(node) | (env or {}),
                              **defaults | options)
        if check and done.returncode != 0:
            raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stderr}")
        return done

    def start(self, *command, node=None, env=None, **options):
        """`subprocess.Popen` for a program that ends with the fabric, or with this process."""
        process = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command],
                                   env=self.environment(node) | (env or {}),
                                   **{"cwd": self.folder} | options)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process

    def start_sm(self, node=None, options=(), under=(), until="SUBNET UP"):
        """Starts OpenSM, as an argument of the command `under`, and waits for a log line."""
        home = Path(tempfile.mkdtemp(prefix="opensm-", dir=self.folder))
        log = home / "log"
        # Nothing of the machine's own OpenSM is to be read or written.
        (home / "config").write_text("".join(
            f"{setting} {home}/absent\n"
            for setting in ("partition_config_file", "qos_policy_file", "prefix_routes_file",
                            "per_module_logging_file", "torus_config")))
        with log.open("a") as output:
            sm = self.start(*under, "opensm", "--config", home / "config", "--log_file", log,
                            "-d2", *options, node=node, stdin=subprocess.DEVNULL, stdout=output,
                            stderr=output, env={"OSM_TMP_DIR": home, "OSM_CACHE_DIR": home})
        sm.log = log
        self._wait("OpenSM", sm, log, lambda: until in log.read_text(errors="replace"))
        return sm

    def console(self, line):
        """Gives ibsim a command, such as `Unlink "node3"`, and waits until it has obeyed."""
        def prompts():
            return self.simulator_log.read_text(errors="replace").count("sim> ")

        before = prompts()
        print(line, file=self._simulator.stdin, flush=True)
        self._wait("ibsim", self._simulator, self.simulator_log, lambda: prompts() > before)

    def _start_simulator(self):
        def listens():
            return f"@{self.folder.name}:ctl" in Path("/proc/net/unix").read_text(errors="replace")

        (self.folder / "topology").write_text(self._topology)
        self.simulator_log = self.folder / "ibsim.log"
        with self.simulator_log.open("w") as output:
            self._simulator = self.start(
                "ibsim", "--start", "--Nodes", "20000", "--Switches", "2000", "--Ports", "200000",
                "topology", env={"LD_PRELOAD": ""}, text=True, stdin=subprocess.PIPE,
                stdout=output, stderr=output)
        self._wait("ibsim", self._simulator, self.simulator_log, listens)

    def _refuse_real_devices(self):
        # The loader only warns of a preload that it cannot load, and OpenSM would then take over
        # a real port. Listing devices sends nothing.
        seen = self.run("ibstat", "--list_of_cas", check=False)
        if seen.stdout.split() != [self.device] or "LD_PRELOAD" in seen.stderr:
            raise LabError("nothing was started, because the preloads do not work: "
                           f"ibstat lists {seen.stdout.split()}\n{seen.stderr}")

    @staticmethod
    def _wait(name, process, log, ready):
        deadline = time.monotonic() + PATIENCE_S
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise LabError(f"{name} is not ready:\n{log.read_text(errors='replace')[-2000:]}")
            time.sleep(0.01)
