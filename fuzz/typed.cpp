// One line of text, as `field=value`, as a GID, and as the port that a trace describes.
#include "checks.hpp"

#include <ibwire/adapters/trace/detail/port_text.hpp>
#include <ibwire/registry.hpp>

#include <arpa/inet.h>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

void require_to_write_one_field(const RecordInfo& record, std::string_view assignment) {
    const std::vector<std::byte> before(record.size, std::byte{0xA5});
    std::vector<std::byte> bytes = before;
    const Result<u64> assigned = assign(record, bytes, assignment);
    if (!assigned) {
        require_harmless_text(assigned.error().message);
        return require(bytes == before, "a refusal writes nothing");
    }
    const FieldInfo field = find_field(record, assignment.substr(0, assignment.find('=')))->field;
    for (unsigned bit = field.offset; bit < field.offset + field.width; ++bit) {
        write_bits(std::span{bytes}, bit, 1, read_bits(std::span{before}, bit, 1));
    }
    require(bytes == before, "no other field changes");
}

/// We also take a dotted quad alone, and leading zeros in one.
void require_to_agree_with_libc(const std::string& text) {
    if (text.find('\0') != std::string::npos) return;
    const std::optional<Gid> ours = Gid::parse(text);
    std::array<u8, 16> theirs{};
    if (inet_pton(AF_INET6, text.c_str(), theirs.data()) == 1) {
        require(ours == Gid::load(theirs.data()), "a GID reads as an IPv6 address does");
    } else {
        require(!ours || text.find('.') != std::string::npos, "what is no address is no GID");
    }
    require(!ours || Gid::parse(to_string(*ours)) == ours, "a GID reads as it prints");
}

void require_a_port_to_read_back(std::string_view text) {
    using ibwire::detail::parse_port_text;
    using ibwire::detail::port_text;
    const std::optional<Port> port = parse_port_text(text);
    if (!port) return;
    const std::string stored = port_text(*port);
    require(port_text(*parse_port_text(stored)) == stored, "a port reads as it was stored");
}

}  // namespace

/// The text is a record's name, a space, and what to assign to it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string text(data, data + size);
    const std::string_view name = std::string_view{text}.substr(0, text.find(' '));
    for (const Registry::Entry& entry : registry.payloads()) {
        if (entry.record->name == name && name.size() < size)
            require_to_write_one_field(*entry.record, text.substr(name.size() + 1));
    }
    require_to_agree_with_libc(text.substr(text.rfind('=') + 1));
    require_a_port_to_read_back(text);
    return 0;
}
