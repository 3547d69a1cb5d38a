// Devices that no test machine has. This file stands in for libibumad, which is not linked.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/adapters/umad/address.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/mad/buffer.hpp>

#include <doctest/doctest.h>
#include <infiniband/umad.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <deque>
#include <map>

using namespace ibwire;
using namespace std::chrono_literals;

namespace {

/// A device with one port, which hands back whatever is sent on it.
struct MockDevice {
    std::string name;
    u64 guid = 1;
    PortState state = PortState::active;
    unsigned lid = 0;
    unsigned sm_lid = 1;
    bool sends_smps = true;
    std::string link_layer = "InfiniBand";
    std::vector<u16> p_keys{0xFFFF};
    int open_errno = 0;
    std::vector<ib_mad_addr_t> sent{};
    int far_end = -1;
    bool needs_grh = false;
    bool holds_tid = false;
    std::vector<umad_reg_attr> agents{};
};

struct Machine {
    Machine() { devices.clear(), open_files.clear(); }

    static MockDevice& named(std::string_view name) {
        return *std::ranges::find(devices, name, &MockDevice::name);
    }

    static std::string chosen(const PortChoice& choice = {}) {
        const Result<Umad> port = Umad::open(choice);
        return port ? port->local_port().device : port.error().message;
    }

    static inline std::deque<MockDevice> devices;
    static inline std::map<int, MockDevice*> open_files;
};

const MadBuffer<NodeRecord> sa_request{Method::get, 1};
const MadBuffer<NodeInfo> smp{Method::get, 2};

}  // namespace

int umad_init() { return 0; }
std::size_t umad_size() { return sizeof(ib_user_mad_t); }
int umad_get_fd(int port) { return port; }
int umad_status(void* umad) { return static_cast<int>(static_cast<ib_user_mad_t*>(umad)->status); }
ib_mad_addr_t* umad_get_mad_addr(void* umad) { return &static_cast<ib_user_mad_t*>(umad)->addr; }
int umad_release_port(umad_port_t* /*port*/) { return 0; }
int umad_release_ca(umad_ca_t* ca) { return delete ca->ports[1], 0; }

umad_device_node* umad_get_ca_device_list() {
    umad_device_node* head = nullptr;
    for (const MockDevice& device : Machine::devices) {
        head = new umad_device_node{head, device.name.c_str()};
    }
    return head;
}

void umad_free_ca_device_list(umad_device_node* head) {
    while (head != nullptr) delete std::exchange(head, head->next);
}

int umad_get_port(const char* name, int number, umad_port_t* port) {
    MockDevice& device = Machine::named(name);
    device.name.copy(port->ca_name, UMAD_CA_NAME_LEN - 1);
    device.link_layer.copy(port->link_layer, UMAD_CA_NAME_LEN - 1);
    port->portnum = number;
    port->base_lid = device.lid;
    port->sm_lid = device.sm_lid;
    port->state = static_cast<unsigned>(device.state);
    port->phys_state = device.state == PortState::down ? 2 : 5;
    port->capmask = htobe32(device.sends_smps ? 0 : 0x400);
    port->gid_prefix = htobe64(Gid::link_local_prefix);
    port->port_guid = htobe64(device.guid);
    port->pkeys = device.p_keys.data();
    port->pkeys_size = static_cast<unsigned>(device.p_keys.size());
    return 0;
}

int umad_get_ca(const char* name, umad_ca_t* ca) {
    return umad_get_port(name, 1, ca->ports[1] = new umad_port_t{});
}

int umad_open_port(const char* name, int /*number*/) {
    MockDevice& device = Machine::named(name);
    if (device.open_errno != 0) return errno = device.open_errno, -EIO;
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends.data()) == 0);
    device.far_end = ends[1];
    Machine::open_files[ends[0]] = &device;
    return ends[0];
}

int umad_register2(int port, umad_reg_attr* wanted, u32* /*agent*/) {
    Machine::open_files.at(port)->agents.push_back(*wanted);
    return 0;
}

int umad_close_port(int port) {
    close(Machine::open_files.extract(port).mapped()->far_end);
    return close(port);
}

int umad_send(int port, int /*agent*/, void* umad, int length, int /*timeout*/, int /*retries*/) {
    MockDevice& device = *Machine::open_files.at(port);
    const bool lacks_grh = device.needs_grh && umad_get_mad_addr(umad)->grh_present == 0;
    if (lacks_grh || device.holds_tid) return errno = EINVAL, -EIO;
    device.sent.push_back(*umad_get_mad_addr(umad));
    return write(device.far_end, umad, umad_size() + static_cast<unsigned>(length)) > 0 ? 0 : -EIO;
}

int umad_recv(int port, void* umad, int* length, int /*timeout*/) {
    const ssize_t size = read(port, umad, umad_size() + static_cast<unsigned>(*length));
    *length = static_cast<int>(size) - static_cast<int>(umad_size());
    return size < 0 ? -errno : 0;
}

TEST_CASE_FIXTURE(Machine, "the default is the first active port that is not Ethernet") {
    devices = {{.name = "mlx5_0", .guid = 1, .link_layer = "Ethernet"},
               {.name = "mlx5_1", .guid = 2, .state = PortState::down},
               {.name = "mlx5_2", .guid = 3},
               {.name = "mlx5_10", .guid = 4}};
    CHECK(chosen() == "mlx5_2");
    CHECK(chosen({.needs_sm = false}) == "mlx5_2");
    CHECK(chosen({.device = "mlx5_10", .number = 1}) == "mlx5_10");
    CHECK(chosen({.guid = Guid{4}}) == "mlx5_10");
    CHECK(chosen({.device = "mlx5_0", .needs_sm = false}) == "mlx5_0");
    CHECK(chosen({.device = "mlx5_1", .needs_sm = false}) == "mlx5_1");
    CHECK(open_files.empty());
}

TEST_CASE_FIXTURE(Machine, "a failure to open says what to do") {
    CHECK(chosen().starts_with("no InfiniBand device: check that its driver"));

    devices.push_back({.name = "c", .guid = 1, .link_layer = "Ethernet"});
    CHECK(chosen().starts_with("c port 1 is an Ethernet port"));
    CHECK(chosen({.needs_sm = false}).starts_with("c port 1 is an Ethernet port"));

    devices.push_back({.name = "b", .guid = 2, .state = PortState::down});
    CHECK(chosen() ==
          "b port 1 is down (Polling): check its cable, and that both ends are enabled");

    devices.push_back({.name = "d", .guid = 3, .state = PortState::init, .sm_lid = 0});
    CHECK(chosen().starts_with("no subnet manager has set up d port 1: start one"));
    CHECK(chosen({.needs_sm = false}) == "d");

    CHECK(chosen({.device = "d", .number = 2}) ==
          "there is no d port 2: choose from b port 1, c port 1, d port 1");
    CHECK(chosen({.guid = Guid{9}})
              .starts_with("there is no port with GUID 0x0000000000000009: choose from b port 1 "
                           "(0x0000000000000002)"));

    devices.push_back({.name = "a", .guid = 4, .open_errno = ENOENT});
    CHECK(chosen().ends_with("file is missing: pass it to this container"));

    devices = {{.name = "a_name_of_twenty_chars"}};
    CHECK(chosen() == "libibumad cannot use a_name_of_twenty_chars: File name too long");
}

TEST_CASE_FIXTURE(Machine, "a split port sends SMPs on one device and the rest on the other") {
    devices = {{.name = "mlx5_0", .guid = 7, .sends_smps = false},
               {.name = "smi0", .guid = 8, .state = PortState::init, .sm_lid = 0},
               {.name = "smi1", .guid = 7, .state = PortState::init, .sm_lid = 0}};
    CHECK(chosen({.device = "smi1"}) == "mlx5_0");

    Umad port = *Umad::open();
    pollfd readable{port.descriptor(), POLLIN, 0};
    for (const ByteSpan mad : {smp.bytes(), sa_request.bytes(), sa_request.bytes()}) {
        CHECK(poll(&readable, 1, 0) == 0);
        REQUIRE(port.send(Address{Lid{1}}, mad, 1s));
        CHECK(poll(&readable, 1, 0) == 1);
        CHECK(std::ranges::equal((*port.receive(1s))->mad, mad));
    }
    CHECK(!*port.receive(1ms));
    CHECK(named("smi1").sent.size() == 1);
    CHECK(named("mlx5_0").sent.size() == 2);
}

TEST_CASE_FIXTURE(Machine, "a P_Key becomes its index in the port's table, and back") {
    devices = {{.name = "a", .p_keys = {0x8005, 0, 0x7FFF}}};
    MockDevice& device = devices[0];
    Umad port = *Umad::open();
    const auto send = [&](u16 key) {
        return port.send({.lid = Lid{1}, .p_key = PKey{key}}, sa_request.bytes(), 1s);
    };

    REQUIRE(send(0xFFFF));
    CHECK(device.sent.back().pkey_index == 2);
    CHECK((*port.receive(0s))->from.p_key == PKey::default_limited);
    CHECK(send(0x8006).error().message == "a port 1 is not in partition 0x8006");
    CHECK(!send(0));

    device.p_keys[1] = 0x8006;
    REQUIRE(send(0x8006));
    CHECK(device.sent.back().pkey_index == 1);
}

TEST_CASE_FIXTURE(Machine, "the port is read afresh") {
    devices = {{.name = "a"}};
    Umad port = *Umad::open();
    devices[0].sm_lid = 9;
    CHECK(port.port()->sm_lid == Lid{9});
    CHECK(port.port()->dialect == Dialect::infiniband);
}

TEST_CASE_FIXTURE(Machine, "an Omni-Path SM with a long LID is addressed by GID") {
    devices = {{.name = "hfi1_0", .sm_lid = 0x20000}};
    Umad umad = *Umad::open();
    const Port port = *umad.port();
    CHECK(port.dialect == Dialect::omni_path);
    CHECK(port.sm_gid == Gid::parse("fe80::6:6a00:2:0"));

    REQUIRE(umad.send({.lid = port.sm_lid, .gid = port.sm_gid}, sa_request.bytes(), 1s));
    CHECK(Gid::load(devices[0].sent[0].gid) == port.sm_gid);
    CHECK(devices[0].sent[0].hop_limit == 1);
}

TEST_CASE_FIXTURE(Machine, "a long LID is read whole, and sent in a GID") {
    devices = {{.name = "hfi1_0", .sm_lid = 0x20007}};
    Umad umad = *Umad::open();
    CHECK(umad.port()->sm_lid.value() == 0x20007);
    CHECK(list_devices()->at(0).ports.at(0).sm_lid.value() == 0x20007);

    REQUIRE(umad.send({opa::Lid{0x1'2345U}}, sa_request.bytes(), 1s));
    const ib_mad_addr_t sent = devices[0].sent.at(0);
    CHECK(be16toh(sent.lid) == 0x2345);
    CHECK(Gid::load(sent.gid) == Gid::parse("fe80::6:6a00:1:2345"));
    CHECK(from_umad_address(sent, {}).lid.value() == 0x1'2345);
}

TEST_CASE_FIXTURE(Machine, "from a long LID, only an SMP by directed route goes without a GID") {
    devices = {{.name = "hfi1_0", .lid = 0x10005}};
    Umad umad = *Umad::open();
    const MadBuffer<NodeInfo> directed{MgmtClass::subn_directed, Method::get, 1};
    REQUIRE(umad.send({Lid::permissive, 0}, directed.bytes(), 1s));
    REQUIRE(umad.send({Lid{7}}, sa_request.bytes(), 1s));
    CHECK(devices[0].sent.at(0).grh_present == 0);
    CHECK(Gid::load(devices[0].sent.at(1).gid) == Gid::parse("fe80::6:6a00:0:7"));
}

TEST_CASE_FIXTURE(Machine, "an InfiniBand port refuses a long LID") {
    devices = {{.name = "mlx5_0"}};
    const Result<> sent = Umad::open()->send({opa::Lid{0x1'0001U}}, sa_request.bytes(), 1s);
    CHECK(sent.error().message.starts_with("LID 65537 is too long for mlx5_0 port 1"));
    CHECK(devices[0].sent.empty());
}

TEST_CASE_FIXTURE(Machine, "a port that needs a GRH finds the SA, and says why it finds no node") {
    devices = {{.name = "vf", .needs_grh = true}};
    Umad port = *Umad::open();
    REQUIRE(port.send(Address{Lid{1}}, sa_request.bytes(), 1s));
    CHECK(Gid::load(devices[0].sent[0].gid) == Gid::parse("fe80::200:0:0:2"));
    CHECK(port.send(Address{Lid{1}, 0}, smp.bytes(), 1s)
              .error()
              .message.starts_with("vf port 1 needs a GRH, or carries no SMPs"));
}

TEST_CASE_FIXTURE(Machine, "a TID that the kernel still holds is not taken for want of a GRH") {
    devices = {{.name = "a"}};
    Umad port = *Umad::open();
    REQUIRE(port.send(Address{Lid{1}, 0}, smp.bytes(), 1s));
    devices[0].holds_tid = true;
    const Error error = port.send(Address{Lid{1}, 0}, smp.bytes(), 1s).error();
    CHECK(error.cause == std::errc::invalid_argument);
    CHECK(error.message == "cannot send on a port 1: Invalid argument");
}

TEST_CASE_FIXTURE(Machine, "Reports are claimed in every class version that the SA may use") {
    const auto claimed = [](const char* name) {
        devices = {{.name = name}};
        REQUIRE(Umad::open()->listen(MgmtClass::subn_adm, Method::report));
        std::vector<int> versions;
        for (const umad_reg_attr& agent : devices[0].agents) {
            CHECK(agent.method_mask[0] == 1U << 6);
            versions.push_back(agent.mgmt_class_version);
        }
        return versions;
    };
    CHECK(claimed("mlx5_0") == std::vector{2});
    CHECK(claimed("hfi1_0") == std::vector{2, 0x80});
}

TEST_CASE_FIXTURE(Machine, "a vendor's class is claimed with its OUI, and not without") {
    devices = {{.name = "a"}};
    Umad port = *Umad::open();
    CHECK(port.listen(MgmtClass{0x32}, Method::get).error().message.ends_with("OUI, of 24 bits"));
    CHECK(port.listen(MgmtClass{0x50}, Method::get).error().message.ends_with("no agents for it"));
    REQUIRE(port.listen({.mgmt_class = MgmtClass{0x32}, .method = Method::get, .oui = 0x1405}));
    REQUIRE(devices[0].agents.size() == 1);
    CHECK(devices[0].agents[0].oui == 0x1405);
    CHECK(devices[0].agents[0].mgmt_class_version == 1);
}

TEST_CASE_FIXTURE(Machine, "only RMPP may be longer than one MAD") {
    devices = {{.name = "a"}};
    Umad port = *Umad::open();
    std::vector<std::byte> mad{sa_request.bytes().begin(), sa_request.bytes().end()};
    mad.resize(300);
    CHECK(port.send(Address{Lid{1}}, mad, 1s).error().cause == std::errc::message_size);
    CHECK(port.send(Address{Lid{1}}, ByteSpan{mad}.first(20), 1s).error().kind ==
          Error::Kind::malformed);
    view<RmppHeader>(mad)->set(&RmppHeader::active, true);
    CHECK(port.send(Address{Lid{1}}, mad, 1s));
}
