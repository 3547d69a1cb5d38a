// The fields in which two records differ, from their field table.
#pragma once

#include <ibwire/print/record.hpp>

#include <vector>

namespace ibwire {

/// One field in which two records differ, with both values as text.
struct Difference {
    std::string path;  ///< "node_info.node_guid", "service_data8[3]"
    std::string left;
    std::string right;

    friend bool operator==(const Difference&, const Difference&) = default;

    friend std::string to_string(const Difference& difference) {
        return detail::join(difference.path, ": ", difference.left, " != ", difference.right);
    }
};

/// In wire order. Reserved bits, and text after its NUL, do not count. A key that differs is
/// listed, with its values hidden unless `show_keys`. Records of two layouts differ in just that.
std::vector<Difference> diff(RecordView left, RecordView right, bool show_keys = false);

/// The same for two of `View` and `Value`.
template <RecordHolder A, RecordHolder B>
    requires std::same_as<typename A::record_type, typename B::record_type>
std::vector<Difference> diff(const A& left, const B& right, bool show_keys = false) {
    return diff(RecordView{left}, RecordView{right}, show_keys);
}

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/diff.ipp>
#endif
