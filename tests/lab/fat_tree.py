#!/usr/bin/env python3
"""Prints a two-level fat tree in the topology format of ibsim and ibnetdiscover."""

import argparse

RADIX = 32


def fat_tree(leaves: int, spines: int, hosts_per_leaf: int) -> str:
    """Nodes are named leaf0, spine0, node0 and so on. Every leaf has a link to every spine."""
    leaf_peers = [
        [(f"node{leaf * hosts_per_leaf + host}", 1) for host in range(hosts_per_leaf)]
        + [(f"spine{spine}", leaf + 1) for spine in range(spines)]
        for leaf in range(leaves)
    ]
    nodes = {f"leaf{leaf}": peers for leaf, peers in enumerate(leaf_peers)}
    nodes.update({f"spine{spine}": [] for spine in range(spines)})
    for leaf, peers in enumerate(leaf_peers):
        for port, (peer, _) in enumerate(peers, 1):
            nodes.setdefault(peer, []).append((f"leaf{leaf}", port))

    lines = []
    for name, peers in nodes.items():
        lines.append(f'{"Hca" if name.startswith("node") else "Switch"} {len(peers)} "{name}"')
        lines += [f'[{port}] "{peer}"[{far}]' for port, (peer, far) in enumerate(peers, 1)]
        lines.append("")
    return "\n".join(lines) + "\n"


def three_levels(pods):
    """Each pod has 1,024 hosts and 64 switches, under 1,024 core switches."""
    lines = [f'Switch {pods} "core{core}"' for core in range(RADIX * RADIX)]
    for pod in range(pods):
        for n in range(RADIX):
            lines.append(f'Switch {2 * RADIX} "middle{pod}-{n}"')
            lines += [f'[{RADIX + up + 1}] "core{n * RADIX + up}"[{pod + 1}]'
                      for up in range(RADIX)]
            lines.append(f'Switch {2 * RADIX} "leaf{pod}-{n}"')
            lines += [f'[{RADIX + up + 1}] "middle{pod}-{up}"[{n + 1}]' for up in range(RADIX)]
            for host in range(RADIX):
                lines += [f'Hca 1 "node{pod}-{n}-{host}"', f'[1] "leaf{pod}-{n}"[{host + 1}]']
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for count in ("leaves", "spines", "hosts_per_leaf"):
        parser.add_argument(count, type=int)
    print(fat_tree(**vars(parser.parse_args())), end="")
