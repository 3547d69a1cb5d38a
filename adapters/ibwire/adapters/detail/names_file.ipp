#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/names_file.hpp>
#include <ibwire/fabric/capture.hpp>
#include <ibwire/fabric/parse.hpp>

#include <sys/stat.h>

namespace ibwire {
namespace detail {

/// Gathers what files of the three kinds say. Each is read once, so it may be a pipe.
class NameSources {
public:
    Result<> add(const std::string& path) {
        text_.clear();
        is_capture_ = false;
        Result<> read =
            read_capture(path, [this](const Message& each) { sweep_.add(each); }, *this);
        if (!read && read.error().kind == Error::Kind::malformed)
            read.error().message.insert(0, printable(path) + ": ");
        return read;
    }

    // As a reader.
    Result<> feed(ByteSpan chunk, MessageSink deliver) {
        if (is_capture_) return capture_.feed(chunk, deliver);
        const bool is_start = text_.size() < capture_magic_size;
        text_.append(reinterpret_cast<const char*>(chunk.data()), chunk.size());
        if (text_.size() > max_topology_bytes) return too_long();
        const ByteSpan so_far = std::as_bytes(std::span{text_});
        is_capture_ = is_start && is_capture(so_far);
        has_capture = has_capture || is_capture_;
        return is_capture_ ? capture_.feed(so_far, deliver) : success();
    }

    /// Damage to a capture leaves what came before it, which is as good for names.
    Result<> finish(MessageSink deliver) {
        if (!is_capture_) return text_.size() > max_topology_bytes ? too_long() : add_text();
        static_cast<void>(capture_.end_file(deliver));
        return success();
    }

    Result<Discovery> swept() const { return sweep_.finish(); }

    std::optional<Topology> topology;
    std::optional<NodeNames> map;
    bool has_capture = false;

private:
    static Error too_long() {
        return Error::malformed("a topology or a name map is at most 256 MiB long");
    }

    Result<> add_text() {
        Result<NodeNames> names = NodeNames::parse(text_);
        if (names && names->all().empty()) return Error::malformed("it names no node");
        if (names) return keep(map, *std::move(names), "name map");
        Result<Topology> nodes = topology_from_text(text_);
        if (nodes) return keep(topology, *std::move(nodes), "topology");
        const bool is_map = text_.starts_with("0x") || text_.find("\n0x") != std::string::npos;
        return is_map ? names.error() : nodes.error();
    }

    template <class T>
    static Result<> keep(std::optional<T>& place, T value, std::string_view kind) {
        if (place) return Error::malformed(join("this is a second ", kind, ": give just one"));
        place = std::move(value);
        return success();
    }

    std::string text_;
    bool is_capture_ = false;
    CaptureReader capture_;
    CapturedSweep sweep_;
};

inline bool can_read_twice(const std::string& path) {
    struct stat facts{};
    return path != "-" && ::stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode);
}

/// Reads those of `captures` that can be read again later, until `take` returns true. Whoever
/// reads them then will hear of their faults.
inline void read_ahead(std::span<const std::string> captures,
                       FunctionRef<bool(const Message&)> take) {
    CaptureReader reader;
    bool done = false;
    const auto deliver = [&](const Message& message) { done = done || take(message); };
    for (const std::string& path : captures) {
        if (done || !can_read_twice(path)) continue;
        static_cast<void>(
            read_capture_part(path, deliver, reader, [&](const ChunkedFile&) { return !done; }));
    }
}

}  // namespace detail

IBWIRE_INLINE Result<LoadedNames> load_names(std::span<const std::string> paths,
                                             std::span<const std::string> captures) {
    detail::NameSources given;
    for (const std::string& path : paths) {
        if (const Result<> added = given.add(path); !added) return added.error();
    }
    if (!given.topology) {
        CapturedSweep own;
        if (!given.has_capture)
            detail::read_ahead(captures,
                               [&](const Message& message) { return own.add(message), false; });
        Result<Discovery> found = given.has_capture ? given.swept() : own.finish();
        if (found) given.topology = std::move(found->topology);
        else if (paths.empty() && !std::ranges::all_of(captures, detail::can_read_twice))
            return Error::malformed("no names: a pipe cannot be read ahead for its sweep");
        else if (!given.map) return Error::malformed("no names: " + found.error().message);
    }

    std::vector<std::string> warnings;
    const bool has_topology = given.topology.has_value();
    if (!has_topology)
        warnings.emplace_back(
            "only GUIDs have names: LIDs and routes need a topology, or a capture of a sweep");
    else if (given.topology->highest_lid() == Lid{})
        warnings.emplace_back("LIDs have no names: the topology has none");
    FabricDirectory directory{std::move(given.topology), given.map.value_or(NodeNames{})};
    if (has_topology) {
        detail::read_ahead(captures,
                           [&](const Message& message) { return directory.learn_start(message); });
        if (!directory.knows_routes())
            warnings.emplace_back("routes have no names: the topology does not tell at which port "
                                  "the capture was made");
    }
    return LoadedNames{std::move(directory), std::move(warnings)};
}

}  // namespace ibwire
