// One end of an RDMA CM connection, for the emulated machine. It prints what it saw.
//
//     cm_peer accept PORT
//     cm_peer reject PORT HEX
//     cm_peer connect PORT ADDRESS [HEX]
#include <rdma/rdma_cma.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

void require(bool holds, const char* what) {
    if (holds) return;
    std::perror(what);
    std::exit(1);
}

std::vector<std::uint8_t> bytes_of(const std::string& hex) {
    std::vector<std::uint8_t> bytes;
    for (std::size_t at = 0; at < hex.size(); at += 2) {
        bytes.push_back(static_cast<std::uint8_t>(std::stoul(hex.substr(at, 2), nullptr, 16)));
    }
    return bytes;
}

rdma_cm_id* endpoint(const char* address, const char* port, int flags) {
    rdma_addrinfo hints{};
    hints.ai_flags = flags | RAI_NUMERICHOST;
    hints.ai_port_space = RDMA_PS_TCP;
    rdma_addrinfo* found = nullptr;
    require(rdma_getaddrinfo(address, port, &hints, &found) == 0, "rdma_getaddrinfo");
    ibv_qp_init_attr queues{};
    queues.cap = {1, 1, 1, 1, 0};
    queues.qp_type = IBV_QPT_RC;
    rdma_cm_id* id = nullptr;
    require(rdma_create_ep(&id, found, nullptr, &queues) == 0, "rdma_create_ep");
    return id;
}

void serve(const char* port, const char* refusal) {
    rdma_cm_id* const listener = endpoint("::", port, RAI_PASSIVE);
    require(rdma_listen(listener, 1) == 0, "rdma_listen");
    std::puts("listening");
    rdma_cm_id* id = nullptr;
    require(rdma_get_request(listener, &id) == 0, "rdma_get_request");
    if (refusal != nullptr) {
        const std::vector<std::uint8_t> data = bytes_of(refusal);
        return require(rdma_reject(id, data.data(), static_cast<std::uint8_t>(data.size())) == 0,
                       "rdma_reject");
    }
    std::printf("qpn %u\n", id->qp->qp_num);
    require(rdma_accept(id, nullptr) == 0, "rdma_accept");
    rdma_cm_event* disconnected = nullptr;
    require(rdma_get_cm_event(id->channel, &disconnected) == 0, "rdma_get_cm_event");
}

void connect_to(const char* address, const char* port, const char* hex) {
    rdma_cm_id* const id = endpoint(address, port, 0);
    std::printf("qpn %u port %u\n", id->qp->qp_num, be16toh(rdma_get_src_port(id)));
    const std::vector<std::uint8_t> data = bytes_of(hex);
    rdma_conn_param settings{};
    settings.private_data = data.data();
    settings.private_data_len = static_cast<std::uint8_t>(data.size());
    const bool connected = rdma_connect(id, &settings) == 0;
    std::printf("%s %d\n", rdma_event_str(id->event->event), id->event->status);
    if (connected) require(rdma_disconnect(id) == 0, "rdma_disconnect");
}

}  // namespace

int main(int argc, char** argv) {
    require(argc >= 3, "usage");
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (std::string{argv[1]} == "connect") connect_to(argv[3], argv[2], argc > 4 ? argv[4] : "");
    else serve(argv[2], argv[3]);
}
