"""A fabric whose GUIDs and LIDs are the test's own, so that they are known without asking."""


class Cabling:
    """`links` are (node, port, node, port, lanes). Hosts are called node0 and so on.

    No number reads the same in both byte orders.
    """

    def __init__(self, links, *, home, lmc=0, base_port0=()):
        self._links, self._lmc, self._base_port0 = links, lmc, base_port0
        self._peers = {home: []}
        for near, port, far, far_port, lanes in links:
            self._peers.setdefault(near, []).append((port, far, far_port, lanes))
            self._peers.setdefault(far, []).append((far_port, near, port, lanes))
        numbers = {name: number for number, name in enumerate(self._peers, 1)}
        self.guids = {name: 0x0011_7501_21B2_0000 + 16 * n for name, n in numbers.items()}
        self.images = {name: guid + (0x0C << 32) for name, guid in self.guids.items()}
        self.lids = {name: 0x200 + 4 * n for name, n in numbers.items()}

    def _id(self, name):
        return f'"{"H" if is_host(name) else "S"}-{self.guids[name]:016x}"'

    def topology(self):
        """As ibnetdiscover prints one."""
        lines = []
        for name, ports in self._peers.items():
            lid, guid = self.lids[name], self.guids[name]
            lines.append(f"sysimgguid={self.images[name]:#x}")
            if is_host(name):
                lines += [f"caguid={guid:#x}", f'Ca 1 {self._id(name)} # "{name}"']
                own, address = f"({guid:x})", f"lid {lid} lmc {self._lmc} "
            else:
                kind = "base" if name in self._base_port0 else "enhanced"
                lines += [f"switchguid={guid:#x}({guid:x})",
                          f'Switch {max(ports)[0] + 1} {self._id(name)} # "{name}" {kind} port 0 '
                          f"lid {lid} lmc 0"]
                own, address = "", ""
            lines += [f'[{port}]{own} {self._id(far)}[{far_port}] # {address}"{far}" '
                      f"lid {self.lids[far]} {lanes}x25Gb" for port, far, far_port, lanes in ports]
            lines.append("")
        return "\n".join(lines)

    def plan(self, renamed):
        """What opa-fm is to expect, in the XML of opareport."""
        def node(name):
            return (f"<NodeGUID>{self.guids[name]:#x}</NodeGUID>"
                    f"<NodeType>{'FI' if is_host(name) else 'SW'}</NodeType>"
                    f"<NodeDesc>{renamed.get(name, name)}</NodeDesc>")

        def port(name, number):
            return f"<Port>{node(name)}<PortNum>{number}</PortNum></Port>"

        def nodes(hosts):
            return "".join(f"<Node>{node(name)}</Node>" for name in self._peers
                           if is_host(name) == hosts)

        links = "".join(f"<Link>{port(near, own)}{port(far, other)}</Link>"
                        for near, own, far, other, _ in self._links)
        return (f"<Report><Nodes><FIs>{nodes(True)}</FIs><Switches>{nodes(False)}</Switches>"
                f"</Nodes><LinkSummary>{links}</LinkSummary></Report>")


def is_host(name):
    return name.startswith("node")
