"""Each program of infiniband-diags prints on the fake what it does on ibsim, both under OpenSM.

IBWIRE_DIAGS may name a folder with another version of the programs.
"""

import os
import re
import shlex
import unittest

from lab.fabric import Fabric
from lab.faked import FakedFabric
from run.harness import TREE, without_dates

if folder := os.environ.get("IBWIRE_DIAGS"):
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"

# They run in this order. {leaf} and {host} are LIDs.
COMMANDS = """
    ibstat; ibaddr; ibaddr {host}; sminfo
    ibnetdiscover; ibnetdiscover -p; ibhosts; ibswitches; ibrouters; ibnodes
    ibnetdiscover --cache cached; ibcacheedit cached edited; ibnetdiscover --load-cache edited
    iblinkinfo; iblinkinfo --line; ibtracert 1 {host}; ibroute {leaf}; ibroute -M {leaf}; dump_fts
    dump_fts -M; dump_lfts; dump_mfts; ibidsverify
    smpquery nodeinfo {leaf}; smpquery nodeinfo {host}; smpquery -D nodedesc 0,1,5
    smpquery -c nodedesc {leaf} 0,5; smpquery portinfo {host}; smpquery portinfo {leaf} 0
    smpquery portinfo {leaf} 5; smpquery switchinfo {leaf}; smpquery pkeys {host}
    smpquery sl2vl {host}; smpquery sl2vl {leaf} 1; smpquery vlarb {leaf} 1; smpquery guids {host}
    smpquery mepi {host}; smpdump {host} 0x11
    saquery NR; saquery LR; saquery PR; saquery -g; saquery -s; saquery SWIR; saquery LFTR
    saquery -c; saquery PKTR
    perfquery {host} 1; perfquery -x {host} 1; perfquery -a {leaf}; perfquery -R {host} 1
    perfquery -X {host} 1; perfquery -S {host} 1; perfquery -D {host} 1; perfquery -E {host} 1
    perfquery -c {host} 1; perfquery --oprcvcounters {host} 1; perfquery --flowctlcounters {host} 1
    perfquery --vloppackets {host} 1; perfquery --vlopdata {host} 1
    perfquery --vlxmitflowctlerrors {host} 1; perfquery --vlxmitcounters {host} 1
    ibqueryerrors
    ibportstate {leaf} 2 query; ibportstate {leaf} 2 disable; ibportstate {leaf} 2 enable
"""

# What differs, by the start of the command. docs/simulating.md says why.
ABILITIES = r"Link(Width|Speed)(Enabled|Supported):.*"
DIFFERENCES = {
    "ibstat": r"ibsim0|ibwire0|(CA type|Firmware version|Hardware version|Link layer):.*",
    "sminfo": r"activity count \d+",
    "iblinkinfo": r"\((Could be[^)]*| )\)",
    "smpquery nodeinfo {leaf}": r"LocalPort:.*",
    "smpquery portinfo": ABILITIES + "|(LocalPort|MkeyLeasePeriod|VLStallCount|SubnetTimeout"
                                     "|RespTimeVal|LocalPhysErr|OverrunErr):.*",
    "smpquery switchinfo": r"LinearFdbCap:.*",
    "saquery SWIR": r"LinearFDBCap.*",
    "perfquery": r"\(CapMask.*|Port(Xmit|Rcv)(Data|Pkts):.*",
    "perfquery -x": r"CounterSelect2:[\s\S]*",
    "ibportstate {leaf} 2 disable": ABILITIES + "|(LinkState|Lid|SMLid):.*",
    "ibportstate {leaf} 2 enable": ABILITIES + "|(LinkState|Lid|SMLid):.*|(?<=\\.)(LinkUp|Polling)",
}


def comparable(command, done):
    text = without_dates(done.stdout)
    for start, pattern in DIFFERENCES.items():
        if command.startswith(start):
            text = re.sub(pattern, "", text)
    return text


def outputs(fabric):
    lids = {name: re.search(r"Base lid: (\d+)", fabric.run("ibstat", node=node).stdout)[1]
            for name, node in (("leaf", "leaf2"), ("host", "node15"))}
    commands = filter(None, map(str.strip, re.split("[;\n]", COMMANDS)))
    return {command: fabric.run(*shlex.split(command.format(**lids)), node="node3", check=False)
            for command in commands}


class DiagsTest(unittest.TestCase):
    maxDiff = 6000

    def test_what_works_on_ibsim_gives_the_same(self):
        with Fabric(TREE, sm_node="node0") as fabric:
            theirs = outputs(fabric)
        with FakedFabric(TREE, sm_node="node0") as fabric:
            ours = outputs(fabric)
        working = [command for command, done in theirs.items() if done.returncode == 0]
        self.assertGreater(len(working), 50, set(theirs) - set(working))
        for command in working:
            with self.subTest(command):
                self.assertEqual(ours[command].returncode, 0, ours[command].stderr)
                self.assertEqual(comparable(command, ours[command]),
                                 comparable(command, theirs[command]))


if __name__ == "__main__":
    unittest.main()
