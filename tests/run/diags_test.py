"""Each program of infiniband-diags prints on the fake what it does on ibsim, both under OpenSM.

IBWIRE_DIAGS may name a folder with another version of the programs.
"""

import os
import re
import subprocess
import unittest
from pathlib import Path

from lab.fabric import Fabric
from lab.faked import FakedFabric
from run.harness import TREE, without_dates

FOLDER = Path(os.environ.get("IBWIRE_DIAGS", "/usr/sbin"))

# They run in this order. {leaf} and {host} are LIDs.
COMMANDS = """
    ibstat; ibstat -p; ibstat -s; ibstatus; ibaddr; ibaddr {host}; ibaddr -G {leaf_guid}; sminfo
    ibnetdiscover; ibnetdiscover -p; ibhosts; ibswitches; ibrouters; ibnodes
    ibnetdiscover --cache cached; ibcacheedit cached edited; ibnetdiscover --load-cache edited
    iblinkinfo; iblinkinfo --line; ibtracert 1 {host}; ibroute {leaf}; ibroute -M {leaf}; dump_fts
    dump_fts -M; dump_lfts; dump_mfts; ibidsverify -R; ibfindnodesusing -R {leaf_guid} 5
    dump_fts > tables; check_lft_balance -v -l tables -i cached
    smpquery nodeinfo {leaf}; smpquery nodeinfo {host}; smpquery -D nodedesc 0,1,5
    smpquery -c nodedesc {leaf} 0,5; smpquery portinfo {host}; smpquery portinfo {leaf} 0
    smpquery portinfo {leaf} 5; smpquery switchinfo {leaf}; smpquery pkeys {host}
    smpquery sl2vl {host}; smpquery sl2vl {leaf} 1; smpquery vlarb {leaf} 1; smpquery gi {host}
    smpquery mepi {host}; smpdump {host} 0x11
    saquery NR; saquery LR; saquery PR; saquery -g; saquery -s; saquery SWIR; saquery LFTR
    saquery -c; saquery --smkey 1 PKTR; saquery MFTR; saquery GIR; saquery SL2VL; saquery VLAR
    saquery SR; saquery IIR; saquery SMIR
    perfquery {host} 1; perfquery -x {host} 1; perfquery -a {leaf}; perfquery -R {host} 1
    perfquery -X {host} 1; perfquery -S {host} 1; perfquery -D {host} 1; perfquery -E {host} 1
    perfquery -c {host} 1; perfquery --oprcvcounters {host} 1; perfquery --flowctlcounters {host} 1
    perfquery --vloppackets {host} 1; perfquery --vlopdata {host} 1
    perfquery --vlxmitflowctlerrors {host} 1; perfquery --vlxmitcounters {host} 1
    ibqueryerrors; vendstat -t 50 -N {leaf}
    ibccquery CP {host}; ibccquery CI {host}; ibccquery CI {leaf}; ibccquery CK {leaf}
    ibccquery CL {leaf}; ibccquery CL {host}; ibccquery SS {leaf}; ibccquery SP {leaf}
    ibccquery CS {host}; ibccquery CT {host}; ibccquery TI {host}
    ibportstate {leaf} 2 query; ibportstate {leaf} 2 disable; ibportstate {leaf} 2 enable
    ibccconfig CK {leaf} 0 0 7 0; ibccconfig SS {leaf} 0x1f 0 0 15 8 0 0:0 1
    ibccconfig SP {leaf} 1 1 1 15 8 1; ibccconfig CS {host} 0 3 150 1 0 0
    ibccconfig CT {host} 1 0 0:0 0:1
"""

# These run last, against `PROGRAM -S`. ibsim gives requests only to a subnet manager's port.
SERVED = {"ibping": ["ibping -c 2 -f {}"], "ibsysstat": ["ibsysstat {}", "ibsysstat {} host"]}

# By the start of the command.
FAIL_ON_BOTH = ("ibstatus", "vendstat", "perfquery -X", "perfquery -S", "perfquery -c")
FAIL_ON_IBSIM = ("smpquery -c", "ibportstate {leaf} 2 query", "ibccquery CP", "ibccquery CL",
                 "ibccquery TI", "ibccconfig CK", "ibccconfig SS", "ibccconfig SP")

# What differs, by the start of the command. docs/simulating.md says why.
ABILITIES = r"Link(Width|Speed)(Enabled|Supported):.*"
DIFFERENCES = {
    "ibstat": r"ibsim0|ibwire0|(CA type|Firmware version|Hardware version|Link layer):.*",
    "sminfo": r"activity count \d+",
    "saquery SMIR": r"ActCount.*",
    "ibping": r"time \d+ ms|rtt .*",
    "ibccquery CI {host}": r"ControlTableCap:.*",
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


def programs():
    """By the names that Debian gives them, which lack the `.pl` or `.sh` of others' packages."""
    listed = subprocess.check_output(["dpkg", "--listfiles", "infiniband-diags"], text=True)
    found = {file.stem: file for file in FOLDER.iterdir()}
    return {name: found[name] for name in re.findall(r"^/usr/sbin/(.+)", listed, re.M)}


def install(folder):
    """Returns an environment that finds the programs, and keeps the scripts' cache in `folder`."""
    for name, file in programs().items():
        (folder / name).symlink_to(file)
    (folder / "OwnCache.pm").write_text(
        f'use IBswcountlimits; $IBswcountlimits::cache_dir = "{folder}"; 1;')
    return {"PATH": f"{folder}:{os.environ['PATH']}", "PERL5OPT": "-MOwnCache",
            "PERL5LIB": f"{folder}:{FOLDER.parent}/share/perl5"}


def outputs(fabric):
    env = install(fabric.folder)

    def run(command, node="node3"):
        return fabric.run("sh", "-c", command, node=node, env=env, check=False)

    def lid(node):
        return re.search(r"Base lid: (\d+)", run("ibstat", node).stdout)[1]

    names = {"leaf": lid("leaf2"), "host": lid("node15"),
             "leaf_guid": run("ibstat -p", "leaf2").stdout.strip()}
    commands = filter(None, map(str.strip, re.split("[;\n]", COMMANDS)))
    done = {command: run(command.format(**names)) for command in commands}
    fabric.sm.kill()  # On ibsim it would take the servers for its rivals, and upset them.
    for (server, clients), node in zip(SERVED.items(), ("node4", "node5")):
        at = lid(node)
        said = fabric.start("stdbuf", "-oL", server, "-S", "-d", node=node,
                            env=env | {"SIM_SET_ISSM": "1"}, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
        # ibsim's library crashes on a request that comes before its program has registered.
        assert any("starting to serve" in line for line in said), f"{server} has ended"
        done |= {client: run(client.format(at)) for client in clients}
    return done


class DiagsTest(unittest.TestCase):
    maxDiff = 6000

    def test_what_works_on_ibsim_gives_the_same(self):
        with Fabric(TREE, sm_node="node0") as fabric:
            theirs = outputs(fabric)
        with FakedFabric(TREE, sm_node="node0") as fabric:
            ours = outputs(fabric)
        self.assertEqual(set(programs()), {command.split()[0] for command in theirs})
        for command in theirs:
            with self.subTest(command):
                self.assertEqual((theirs[command].returncode != 0, ours[command].returncode != 0),
                                 (command.startswith(FAIL_ON_BOTH + FAIL_ON_IBSIM),
                                  command.startswith(FAIL_ON_BOTH)), ours[command].stderr)
                if theirs[command].returncode == 0:
                    self.assertEqual(comparable(command, ours[command]),
                                     comparable(command, theirs[command]))

    def test_ibccquery_reads_what_ibccconfig_has_set(self):
        with FakedFabric(TREE, built_in_sm=True) as fabric:
            env = install(fabric.folder)
            leaf, host = (fabric.run("ibstat", "-p", node=node).stdout.strip()
                          for node in ("leaf2", "node15"))
            for what, node, settings, expected in (
                    ("CK", leaf, ["0 0 7 0"], r"LeasePeriod:\.*7\n"),
                    ("SS", leaf, ["0x1f 0 0 15 8 0 0:0 1", "0x10 0 0 2 2 0 0:0 9"],
                     r"Threshold:\.*0x0f\n.*Marking_Rate:\.*9\n"),
                    ("SP", leaf, ["3 1 1 15 8 77"], r"Port:\.*3\n[^\n]*1\n(?:[^\n]*\n){3}\S*77\n"),
                    ("CS", host, ["0 1 150 1 0 0", "0 2 151 1 0 0"], r"\.150\n.*\.151\n"),
                    ("CT", host, ["1 0 0:5 2:9"], r"Multiplier:\.*5\n.*Multiplier:\.*9\n")):
                for setting in settings:
                    fabric.run("ibccconfig", "-G", what, node, *setting.split(), env=env)
                read = fabric.run("ibccquery", "-G", what, node, env=env).stdout
                self.assertRegex(read, re.compile(expected, re.S))


if __name__ == "__main__":
    unittest.main()
