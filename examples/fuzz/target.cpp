// An ordinary libFuzzer target, which knows nothing of ibwire.
extern "C" {
#include "node_table.h"
}

#include <array>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static std::array<node, 1024> nodes;
    parse_node_table(data, size, nodes.data(), nodes.size());
    return 0;
}
