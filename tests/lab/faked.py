"""The fabric of `ibwire run --fake`, with the interface of the one that ibsim simulates."""

import os
import subprocess
from pathlib import Path

from lab.fabric import PATIENCE_S, Fabric, search_path
from lab.unpacked import LabError

OF_THE_RUN = ("LD_PRELOAD", "ASAN_OPTIONS", "IBWIRE_RUN_")


class FakedFabric(Fabric):
    """Its only subnet manager is the real OpenSM, unless `built_in_sm` is given.

    With `record`, the traffic of all programs goes to that file, which is whole after the exit.
    """

    device = "ibwire0"
    run_options = ()

    def __init__(self, topology, *, built_in_sm=False, record=None, **options):
        super().__init__(topology, **{"managed": not built_in_sm} | options)
        self._options = [*self.run_options] + ([] if built_in_sm else ["--no-sm"])
        self._options += ["--record", Path(record).resolve()] if record else []
        self._inside = {}

    def environment(self, node=None):
        env = {name: value for name, value in os.environ.items() if not name.startswith("OSM_")}
        return env | self._inside | {"PATH": search_path(), "IBWIRE_NODE": node or ""}

    def sim(self, *arguments):
        self.run(os.environ["IBWIRE"], "sim", *arguments)

    def _start_simulator(self):
        """The run's own program only tells its environment, which the others then get."""
        (self.folder / "topology").write_text(self._topology)
        self.simulator = self.start(
            os.environ["IBWIRE"], "run", "--fake", "topology", *self._options, "--",
            "sh", "-c", "env; echo started; exec cat", text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for line in self.simulator.stdout:
            if line == "started\n":
                self._cleanup.callback(self._end_run)
                return
            name, _, value = line.rstrip("\n").partition("=")
            if name.startswith(OF_THE_RUN):
                self._inside[name] = value
        raise LabError("ibwire run did not start")

    def _end_run(self):
        """Lets it finish a recording."""
        self.simulator.stdin.close()
        self.simulator.wait(PATIENCE_S)
