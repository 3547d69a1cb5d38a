// The fields in which two records differ, from their field table.
#pragma once

#include <ibwire/core/entries.hpp>
#include <ibwire/print/record.hpp>

#include <vector>

namespace ibwire {

struct Difference {
    std::string path;  ///< "node_info.node_guid", "service_data8[3]"
    std::string left;
    std::string right;

    friend bool operator==(const Difference&, const Difference&) = default;

    friend std::string to_string(const Difference& difference) {
        return difference.path + ": " + difference.left + " != " + difference.right;
    }
};

namespace detail {

class Differ {
public:
    std::vector<Difference> found;

    explicit Differ(bool show_keys) : show_keys_{show_keys} {}

    void records(const RecordInfo& record, ByteSpan a, ByteSpan b, const std::string& prefix) {
        for (const FieldInfo& field : record.fields) {
            const std::string path = prefix + std::string{field.name};
            if (field.is_array()) arrays(record, field, a, b, path);
            else if (!field.is_filler() && !field.is_derived()) values(record, field, a, b, path);
        }
    }

private:
    void arrays(const RecordInfo& record, const FieldInfo& field, ByteSpan a, ByteSpan b,
                const std::string& path) {
        const std::size_t left = record.entries(field, a);
        const std::size_t right = record.entries(field, b);
        if (left != right) {
            found.push_back(
                {path, std::to_string(left) + " entries", std::to_string(right) + " entries"});
        }
        // Each entry is compared at the start of a window, since a bit offset has only 16 bits.
        const std::size_t per_window = field.entry_width % 8 == 0 ? 1 : 8;
        for (std::size_t i = 0; i < std::min(left, right); ++i) {
            const std::size_t skipped = i / per_window * per_window * field.entry_width / 8;
            values(record, entry_of(field, i % per_window), a.subspan(skipped), b.subspan(skipped),
                   path + '[' + std::to_string(i) + ']');
        }
    }

    void values(const RecordInfo& record, const FieldInfo& field, ByteSpan a, ByteSpan b,
                const std::string& path) {
        if (same(field, a, b)) return;
        const bool overlaid = field.kind == Kind::overlay;
        const RecordInfo* left = overlaid ? record.overlay(a.data()) : field.record;
        const RecordInfo* right = overlaid ? record.overlay(b.data()) : field.record;
        if (left != right) {
            found.push_back({path, name_of(left), name_of(right)});
        } else if (left != nullptr) {
            records(*left, field.slice(a), field.slice(b), path + '.');
        } else {
            found.push_back({path, text(field, a), text(field, b)});
        }
    }

    static bool same(const FieldInfo& field, ByteSpan a, ByteSpan b) {
        if (field.is_number()) return field.read(a) == field.read(b);
        const ByteSpan left = field.slice(a);
        const ByteSpan right = field.slice(b);
        if (field.kind != Kind::text) return std::equal(left.begin(), left.end(), right.begin());
        return TextView<std::byte>{left} == std::string_view{TextView<std::byte>{right}};
    }

    static std::string name_of(const RecordInfo* layout) {
        return layout != nullptr ? std::string{layout->name} : "unknown bytes";
    }

    std::string text(const FieldInfo& field, ByteSpan bytes) const {
        Output out;
        print_value(out, RecordInfo{}, field, bytes, Style::summary, show_keys_);
        return std::string{out.text()};
    }

    bool show_keys_;
};

}  // namespace detail

/// In wire order. Reserved bits, and text after its NUL, do not count. A key that differs is
/// listed, with its values hidden unless `show_keys`. Too few bytes are the caller's bug, and
/// abort.
inline std::vector<Difference> diff(const RecordInfo& record, ByteSpan left, ByteSpan right,
                                    bool show_keys = false) {
    if (left.size() < record.size || right.size() < record.size) std::abort();
    detail::Differ differ{show_keys};
    differ.records(record, left, right, "");
    return std::move(differ.found);
}

template <RecordHolder A, RecordHolder B>
    requires std::same_as<typename A::record_type, typename B::record_type>
std::vector<Difference> diff(const A& left, const B& right, bool show_keys = false) {
    return diff(info<typename A::record_type>, std::as_bytes(left.bytes()),
                std::as_bytes(right.bytes()), show_keys);
}

}  // namespace ibwire
