#include <ibwire/fuzz/libfuzzer.hpp>

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
    using namespace ibwire;
    return fuzz::custom_mutator(data, size, room, seed, registry, fuzz::mutate_sequence);
}
