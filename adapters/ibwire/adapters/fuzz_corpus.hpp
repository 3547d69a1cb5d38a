// The fuzzing kit's corpus and dictionary as files.
#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/fuzz/corpus.hpp>

#include <filesystem>
#include <fstream>

namespace ibwire::fuzz {
namespace detail {

inline Result<> write_file(const std::filesystem::path& path, ByteSpan bytes) {
    reserve_standard_streams();
    std::ofstream file{path, std::ios::binary};
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    file.close();
    if (!file) return Error::transport("cannot write " + path.string(), std::errc::io_error);
    return success();
}

}  // namespace detail

/// Writes a file for each seed into `folder`, which it makes if need be.
inline Result<> write_corpus(const std::filesystem::path& folder,
                             const Registry& known = registry) {
    std::error_code shows_on_writing;
    std::filesystem::create_directories(folder, shows_on_writing);
    for (const Seed& seed : seeds(known)) {
        if (Result<> written = detail::write_file(folder / seed.name, seed.bytes); !written)
            return written;
    }
    return success();
}

inline Result<> write_dictionary(const std::filesystem::path& path,
                                 const Registry& known = registry) {
    const std::string text = dictionary(known);
    return detail::write_file(path, std::as_bytes(std::span{text}));
}

}  // namespace ibwire::fuzz
