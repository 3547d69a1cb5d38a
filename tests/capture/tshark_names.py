"""How tshark 4.0's field names and numbers correspond to our JSON's."""

import re

METHODS = {1: "Get", 2: "Set", 3: "Send", 5: "Trap", 6: "Report", 7: "TrapRepress",
           0x12: "GetTable", 0x15: "Delete", 0x81: "GetResp", 0x86: "ReportResp",
           0x92: "GetTableResp", 0x95: "DeleteResp"}

HEADER = {
    "mad.baseversion": "baseversion", "mad.classversion": "classversion",
    "mad.transactionid": "tid", "mad.attributeid": "attributeid",
    "mad.attributemodifier": "attributemodifier", "smplid.mkey": "mkey",
    "smpdirected.hoppointer": "hoppointer", "smpdirected.hopcount": "hopcount",
    "smpdirected.drslid": "drslid", "smpdirected.drdlid": "drdlid", "sa.smkey": "smkey",
    "sa.attributeoffset": "attributeoffset", "sa.componentmask": "componentmask",
}

IGNORED = re.compile("|".join([
    # Outside the record, or a heading, or reserved.
    r"(lrh|grh|bth|deth|mad|rmpp|smplid|smpdirected|invariant|variant)(\..*)?",
    r"portcounters(_ext)?|classportinfo|.*reserved\d?|cm\.req\.ip_cm",
    r"p_keytable\.p_keytableblock",
    # tshark 4.0 masks these two wrongly. Linux and python-rdma agree with us.
    r"cm\.req\.(prim|alt)_(flowlabel|pktrate)",
    r"sa\.drdlid",
    # Parts of a value that is compared whole.
    r"portinfo\.capabilitymask\..*|cm\.req\.serviceid\.(prefix|protocol)",
    r"p_keytable\.membershiptype",
]))


def cm(message, **names):
    return {f"cm.{message}.{theirs}": ours for theirs, ours in names.items()}


# Ours are without underscores; several are alternatives.
RENAMED = {
    "cm.req": "localcommid", "cm.rep": "localcommid", "cm.req.serviceid.dport": "destinationport",
    "p_keytable.p_keybase": "pkeyblock",
    "portinfo.guid": "gidprefix", "switchinfo.guid": "guidblock",
    "nodedescription.nodestring": "nodestring nodedescription",
    "switchinfo.enhancedportzero": "enhancedport0",
    "linearforwardingtable.port": "portblock",
    **dict.fromkeys(["sa.blocknum_eightbit", "sa.blocknum_ninebit", "sa.blocknum_sixteenbit"],
                    "blocknum"),
    **dict.fromkeys(["sltovlmappingtable.sltovlhighbits", "sltovlmappingtable.sltovllowbits"],
                    "sltovl"),
    **cm("req", responderres="responderresources", initdepth="initiatordepth",
         remoteresptout="remotecmresponsetimeout", localresptout="localcmresponsetimeout",
         transpsvctype="transportservicetype", e2eflowctrl="endtoendflowcontrol",
         startpsn="startingpsn", retrcount="retrycount", pkey="partitionkey",
         pppmtu="pathpacketpayloadmtu", rdcexist="rdcexists", rnrretrcount="rnrretrycount",
         maxcmretr="maxcmretries", ext_transport="extendedtransporttype", private="data"),
    **cm("req.ip_cm", majv="majorversion", minv="minorversion", ipv="ipversion",
         sport="sourceport", sip4="sourceip", dip4="destinationip", private="consumerdata"),
    **cm("rep", localeecn="localeecontextnumber", startpsn="startingpsn",
         respres="responderresources", initdepth="initiatordepth", tgtackdelay="targetackdelay",
         failoveracc="failoveraccepted", e2eflowctrl="endtoendflowcontrol",
         rnrretrcount="rnrretrycount"),
    **{f"cm.{message}.private": "data" for message in ("rep", "rtu", "dreq", "drsp")},
    **{f"cm.req.{side}_{theirs}": path + ours
       for side, path in (("prim", "primary"), ("alt", "alternate"))
       for theirs, ours in dict(
           locallid="localportlid", remotelid="remoteportlid", localgid="localportgid",
           remotegid="remoteportgid", localgid_ipv4="localportgid", remotegid_ipv4="remoteportgid",
           tfcclass="trafficclass", hoplim="hoplimit",
           sl="sl", subnetlocal="subnetlocal", localacktout="localacktimeout").items()},
}


def counted(*names, start=0):
    return {name: code for code, name in enumerate(names, start)}


MTU = counted("256 bytes", "512 bytes", "1024 bytes", "2048 bytes", "4096 bytes", "8192 bytes",
              "10240 bytes", start=1)
RATE = counted(*(f"{n} Gb/s" for n in (2.5, 10, 30, 5, 20, 40, 60, 80, 120, 14, 56, 112, 168, 25,
                                       100, 200, 300, 28, 50, 400, 600)), start=2)
LANES = counted("No change", "VL0", "VL0-1", "VL0-3", "VL0-7", "VL0-14")
PHYSICAL = counted("No change", "Sleep", "Polling", "Disabled", "PortConfigurationTraining",
                   "LinkUp")
SELECTOR = counted("Greater than", "Less than", "Exactly", "Best available")

# The codes behind our enumerations' names, from the specification.
CODES = {
    **dict.fromkeys(["mtu", "mtucap", "neighbormtu", "pathpacketpayloadmtu"], MTU),
    "rate": RATE,
    **dict.fromkeys(["vlcap", "operationalvls"], LANES),
    **dict.fromkeys(["portphysicalstate", "linkdowndefaultstate"], PHYSICAL),
    **dict.fromkeys(["mtuselector", "rateselector", "packetlifetimeselector"], SELECTOR),
    "nodetype": counted("CA", "Switch", "Router", start=1),
    "portstate": counted("No change", "Down", "Init", "Armed", "Active"),
    "linkwidthactive": {"1x": 1, "4x": 2, "8x": 4, "12x": 8, "2x": 16},
    "linkspeedactive": {"SDR": 1, "DDR": 2, "QDR": 4},
    "smstate": counted("Not active", "Discovering", "Standby", "Master"),
    "scope": {"Link-local": 2, "Site-local": 5},
    "transportservicetype": counted("RC", "UC", "RD"),
}
