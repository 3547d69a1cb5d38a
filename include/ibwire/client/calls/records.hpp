// The records of a reply, which outlive it.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/core/whole.hpp>
#include <ibwire/mad/table.hpp>

#include <vector>

namespace ibwire {
namespace detail {

/// What `->` reaches on a temporary `Result` of a range that hands out views of itself.
template <class Range>
struct SizeOnly {
    const Range& range;

    std::size_t size() const { return range.size(); }
    bool empty() const { return range.empty(); }
    const SizeOnly* operator->() const { return this; }
};

/// A copy of the records of `table`, each padded to its stride.
inline std::vector<std::byte> evenly_spaced(const RawTable& table) {
    std::vector<std::byte> bytes;
    bytes.reserve(table.size() * table.stride());
    for (const ByteSpan record : table) {
        bytes.insert(bytes.end(), record.begin(), record.end());
        bytes.resize(bytes.size() + table.stride() - record.size());
    }
    return bytes;
}

}  // namespace detail

/// The records of a reply. It owns their bytes, and is a range of `View<R>`. Of a temporary, `[]`
/// gives a copy, and what would only point into it does not compile.
template <Record R>
class Records {
public:
    Records() = default;

    Records(ByteSpan bytes, std::size_t stride)
        : bytes_{bytes.begin(), bytes.end()}, stride_{stride} {}

    Records(std::vector<std::byte>&& bytes, std::size_t stride)
        : bytes_{std::move(bytes)}, stride_{stride} {}

    Table<R> table() const& { return Table<R>{bytes_, stride_}; }
    void table() const&& = delete;

    std::size_t size() const { return table().size(); }
    bool empty() const { return table().empty(); }

    View<R> operator[](std::size_t index) const& { return table()[index]; }
    Value<R> operator[](std::size_t index) const&& { return Value<R>{table()[index]}; }

    /// A record with its tail. Nothing if that is cut short.
    std::optional<WholeView<R>> whole(std::size_t index) const& {
        return WholeView<R>::over(table().raw()[index]);
    }
    void whole(std::size_t index) const&& = delete;

    auto begin() const& { return table().begin(); }
    auto end() const& { return table().end(); }
    void begin() const&& = delete;
    void end() const&& = delete;

    using Temporary = detail::SizeOnly<Records>;

private:
    std::vector<std::byte> bytes_;
    std::size_t stride_ = 0;
};

}  // namespace ibwire
