"""What infiniband-diags print, and our JSON in the same terms, so that the two can be compared.

Each function of `SAQUERY` and `NODE_QUERIES` turns one of our records into the values that the
other tool prints for it, in its order.
"""

import re

SELECTORS = {"Greater than": 0, "Less than": 1, "Exactly": 2, "Best available": 3}
MTUS = {f"{128 << code} bytes": code for code in range(1, 6)}
RATES = {"2.5 Gb/s": 2, "10 Gb/s": 3, "20 Gb/s": 6, "40 Gb/s": 7}
NODE_TYPES = {"CA": "Channel Adapter", "Switch": "Switch"}
WIDTHS = {1: "1X", 2: "4X", 4: "8X", 8: "12X", 16: "2X"}
SPEEDS = {1: "2.5 Gbps", 2: "5.0 Gbps", 4: "10.0 Gbps"}
SPEED_NAMES = {"SDR": 1, "DDR": 2, "QDR": 4}
HIDDEN = "<not displayed>"

LABELLED = re.compile(r"^\s*[A-Za-z][\w /]*?(?:\.\d+)?(?::\.+|\.{2,})(.*)$", re.MULTILINE)


def plain(value):
    """A number wherever the value is one, and a list's values in a row."""
    if not isinstance(value, str):
        return int(value)
    if value.startswith("0x"):
        return int(value, 16)
    return int(value) if value.isdigit() else value


def flat(values):
    for value in values:
        if isinstance(value, dict):
            yield from flat(value.values())
        elif isinstance(value, list):
            yield from flat(value)
        else:
            yield plain(value)


def labelled_values(text):
    return [plain(value) for value in LABELLED.findall(text)]


def saquery_records(text, table_cells):
    """Each record's labelled values, then the cells of its table."""
    title = text.partition("\n")[0] + "\n"
    return [labelled_values(dump) + [plain(cell) for cell in table_cells(dump)]
            for dump in text.split(title)[1:]]


def take(record, names):
    return [record[name] for name in names.split()]


def packed(record, *parts):
    """Fields that the other tool prints as one number. Each part is a name and a shift."""
    return sum(plain(record[name]) << shift for name, shift in parts)


def bounded(record, name, codes=None):
    value = record[name]
    return SELECTORS[record[f"{name}_selector"]] << 6 | (codes[value] if codes else value)


def choices(names, bits):
    return " or ".join(name for bit, name in names.items() if plain(bits) & bit)


def node_info(info):
    return (info | {"node_type": NODE_TYPES[info["node_type"]]}).values()


def port_info(info):
    assert info["link_speed_ext_active"] == "None"
    return [
        HIDDEN,
        *take(info, "gid_prefix lid master_sm_lid capability_mask diag_code m_key_lease_period "
                    "local_port_num"),
        choices(WIDTHS, info["link_width_enabled"]), choices(WIDTHS, info["link_width_supported"]),
        info["link_width_active"].upper(), choices(SPEEDS, info["link_speed_supported"]),
        *take(info, "port_state port_physical_state link_down_default_state m_key_protect_bits "
                    "lmc"),
        SPEEDS[SPEED_NAMES[info["link_speed_active"]]], choices(SPEEDS, info["link_speed_enabled"]),
        info["neighbor_mtu"].split()[0],
        *take(info, "master_sm_sl vl_cap init_type vl_high_limit vl_arbitration_high_cap "
                    "vl_arbitration_low_cap init_type_reply"),
        info["mtu_cap"].split()[0],
        *take(info, "vl_stall_count hoq_life operational_vls partition_enforcement_inbound "
                    "partition_enforcement_outbound filter_raw_inbound filter_raw_outbound "
                    "m_key_violations p_key_violations q_key_violations guid_cap client_reregister "
                    "multicast_p_key_trap_suppression_enabled subnet_timeout resp_time_value "
                    "local_phy_errors overrun_errors max_credit_hint link_round_trip_latency "
                    "capability_mask2"),
        "No Extended Speed", *take(info, "link_speed_ext_supported link_speed_ext_enabled")]


def switch_record(record):
    info = record["switch_info"]
    return [
        record["lid"], *list(info.values())[:7],
        packed(info, ("life_time_value", 3), ("port_state_change", 2),
               ("optimized_sl_to_vl_mapping_programming", 0)),
        *take(info, "lids_per_port partition_enforcement_cap"),
        packed(info, ("inbound_enforcement_cap", 7), ("outbound_enforcement_cap", 6),
               ("filter_raw_inbound_cap", 5), ("filter_raw_outbound_cap", 4),
               ("enhanced_port0", 3)),
        info["multicast_fdb_top"]]


def path_record(path):
    return [
        *take(path, "service_id dgid sgid dlid slid"),
        packed(path, ("raw_traffic", 31), ("flow_label", 8), ("hop_limit", 0)), path["t_class"],
        packed(path, ("reversible", 7), ("numb_path", 0)), *take(path, "p_key qos_class sl"),
        bounded(path, "mtu", MTUS), bounded(path, "rate", RATES), bounded(path, "packet_life_time"),
        path["preference"], 0]


def member_record(member):
    return [
        *take(member, "mgid port_gid q_key mlid"), bounded(member, "mtu", MTUS),
        *take(member, "t_class p_key"), bounded(member, "rate", RATES),
        bounded(member, "packet_life_time"), *take(member, "sl flow_label hop_limit"),
        {"Link-local": 2}.get(member["scope"], member["scope"]),
        *take(member, "join_state proxy_join")]


def class_port_info(info):
    def end(side, queue_pair):
        return [info[f"{side}_gid"],
                packed(info, (f"{side}_tc", 24), (f"{side}_sl", 20), (f"{side}_fl", 0)),
                *take(info, f"{side}_lid {side}_p_key"), queue_pair, info[f"{side}_q_key"]]

    return [*list(info.values())[:5], *end("redirect", info["redirect_qp"]),
            *end("trap", packed(info, ("trap_hl", 24), ("trap_qp", 0)))]


def arbitration_record(record):
    entries = record["vl_arbitration_table"]["vl_weight_block"]
    return [*take(record, "lid output_port_num block_num"),
            [[entry[name] for entry in half]
             for half in (entries[:16], entries[16:]) for name in ("vl", "weight")]]


def inform_record(record):
    info = record["inform_info"]
    return [*take(record, "subscriber_gid enumeration"),
            info | {"type": {"Any": 0xFFFF}[info["type"]], "qpn": HIDDEN}]


def sm_record(record):
    info = record["sm_info"]
    return [record["lid"], info["guid"], 0, *take(info, "act_count priority"),
            {"Master": 3}[info["sm_state"]]]


def port_counters(record):
    """perfquery prints 0 for a counter that the node lacks, and nothing that we work out."""
    return [value or 0 for name, value in record.items()
            if name != "saturated" and not name.endswith("_bytes")]


def no_cells(_dump):
    return []


def cells_of(line):
    return lambda dump: re.findall(r"\d+", " ".join(re.findall(line, dump)))


def second_column(dump):
    return re.findall(r"^\t\t[\dx][\da-fx]*\t(\w+)$", dump, re.MULTILINE)


def p_key_cells(dump):
    return re.findall(r"0x\w{4}", dump.partition("PKey Table:")[2])


# Our name: saquery's, the values that it prints for a record, and the cells of its table.
SAQUERY = {
    "class": ("CPI", class_port_info, no_cells),
    "node": ("NR", lambda r: [r["lid"], 0, *node_info(r["node_info"]), r["node_description"]],
             no_cells),
    "port": ("PIR", lambda r: [*take(r, "endport_lid port_num options"), port_info(r["port_info"])],
             no_cells),
    "sl2vl": ("SL2VL", dict.values, cells_of(r"VL:(.*)")),
    "pkey": ("PKTR", lambda r: take(r, "lid port_num block_num p_key_table"), p_key_cells),
    "vlarb": ("VLAR", arbitration_record, cells_of(r"(?:VL    |Weight):(.*)")),
    "inform": ("IIR", inform_record, no_cells),
    "link": ("LR", dict.values, no_cells),
    "service": ("SR", lambda r: [*list(r.values())[:4], HIDDEN, *list(r.values())[4:]], no_cells),
    "path": ("PR", path_record, no_cells),
    "mcmember": ("MCMR", member_record, no_cells),
    "lft": ("LFTR", dict.values, second_column),
    "mft": ("MFTR", dict.values, second_column),
    "guid": ("GIR", dict.values, no_cells),
    "switch": ("SWIR", switch_record, no_cells),
    "sm": ("SMIR", sm_record, no_cells),
}

# Our name: the other tool, and the values that it prints.
NODE_QUERIES = {
    "NodeInfo": (["smpquery", "nodeinfo"], node_info),
    "NodeDescription": (["smpquery", "nodedesc"], dict.values),
    "PortInfo": (["smpquery", "portinfo"], port_info),
    "SwitchInfo": (["smpquery", "switchinfo"], dict.values),
    "PortCounters": (["perfquery"], port_counters),
    "PortCountersExtended": (["perfquery", "-x"], lambda r: take(
        r, "port_select counter_select port_xmit_data port_rcv_data port_xmit_pkts port_rcv_pkts "
           "port_unicast_xmit_pkts port_unicast_rcv_pkts port_multicast_xmit_pkts "
           "port_multicast_rcv_pkts")),
}
