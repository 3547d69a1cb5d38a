// Linking this into a libFuzzer target is all that it takes.
#include <ibwire/fuzz/libfuzzer.hpp>

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
    return ibwire::fuzz::custom_mutator(data, size, room, seed);
}
