// Preloaded into programs that know only InfiniBand, so that they run on Soft-RoCE. The port gets a
// subnet manager and a QP0 that are never used, and what has no GRH goes to the GID in PEER_GID.
#include <arpa/inet.h>
#include <dlfcn.h>
#include <infiniband/umad.h>

#include <cstdlib>

namespace {

template <class Function>
Function* next(Function* /*own*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

int umad_get_port(const char* device, int number, umad_port_t* port) {
    const int failed = next(umad_get_port, "umad_get_port")(device, number, port);
    port->sm_lid = 1;
    return failed;
}

int umad_register(int port, int mgmt_class, int version, uint8_t rmpp,
                  long methods[16 / sizeof(long)]) {
    if (mgmt_class == 0x01 || mgmt_class == 0x81) return UMAD_CA_MAX_AGENTS - 1;
    return next(umad_register, "umad_register")(port, mgmt_class, version, rmpp, methods);
}

int umad_send(int port, int agent, void* umad, int length, int timeout, int retries) {
    ib_mad_addr_t& to = *umad_get_mad_addr(umad);
    if (const char* peer = std::getenv("PEER_GID"); peer != nullptr && to.grh_present == 0) {
        to.grh_present = 1;
        to.hop_limit = 64;
        inet_pton(AF_INET6, peer, to.gid);
    }
    return next(umad_send, "umad_send")(port, agent, umad, length, timeout, retries);
}
