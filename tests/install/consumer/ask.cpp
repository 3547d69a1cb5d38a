#include "ask.hpp"

#include <ibwire/print/record.hpp>

std::string ask(ibwire::Client& client) {
    using namespace ibwire;
    const auto path = client.call(sa::path(Lid{1}, Lid{2}));
    return path ? to_string(*path, Style::json) : path.error().message;
}

std::string start_of(ibwire::ChunkedFile file) {
    const ibwire::ByteSpan chunk = *file.read();
    return {reinterpret_cast<const char*>(chunk.data()), chunk.size()};
}
