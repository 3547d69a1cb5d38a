// What a layout says of itself as an attribute: where it travels, and how it is asked for.
#pragma once

#include <ibwire/mad/classes.hpp>
#include <ibwire/mad/table.hpp>

namespace ibwire {

/// Where a record travels. An id means something only with its class, versions and OUI.
struct Attribute {
    MgmtClass mgmt_class = MgmtClass::any;  ///< `subn` stands for both kinds of SMP.
    u16 id = 0;
    Dialect dialect = Dialect::infiniband;
    u8 starts_at = 0;  ///< Its byte in the MAD, if that is not the class's `data_offset`.
    u8 version = 0;    ///< Of its class, if that is not the usual `class_version`.
    u32 oui = 0;       ///< Its vendor, in a class that has an OUI. Zero stands for every vendor.

    /// The row of its class in the table of classes.
    constexpr const ClassInfo& facts() const { return class_info(mgmt_class, dialect); }

    /// Its byte in a MAD of the class `carrier`.
    constexpr std::size_t offset_in(MgmtClass carrier) const {
        return starts_at != 0 ? starts_at : data_offset(carrier, dialect);
    }

    /// The class version of a MAD that carries it.
    constexpr u8 version_in(MgmtClass carrier) const {
        return version != 0 ? version : class_version(carrier, dialect);
    }

    friend constexpr bool operator==(const Attribute&, const Attribute&) = default;
};

/// Whether an id is one of the three that mean the same in every class (IBA 13.4.8).
constexpr bool is_common_attribute(u16 id) { return id <= 0x0003; }

/// A record that declares `static constexpr Attribute attribute`, and so can be a MAD's payload.
template <class R>
concept AttributeRecord = Record<R> && requires { Attribute{R::attribute}; };

/// What an attribute's modifier holds, as the bits that each part takes. `modifier_parts` reads
/// them.
struct Modifier {
    u32 input_port_bits = 0;  ///< Where there are two ports; `port_bits` is then the output.
    u32 port_bits = 0;
    u32 block_bits = 0;     ///< The first block of a table.
    u32 position_bits = 0;  ///< Which stretch of ports a block's masks cover.
    u32 address_bits = 0;   ///< The first byte of a memory.
    u32 length_bits = 0;    ///< One less than the number of its bytes.
    u32 count_bits = 0;     ///< How many ports, blocks or parts the MAD carries: see `Counted`.

    static const Modifier other;           ///< Nothing, or something of the attribute's own.
    static const Modifier port;            ///< A port, in bits 0 to 7.
    static const Modifier block;           ///< A block of a table, in bits 0 to 15.
    static const Modifier port_and_block;  ///< A port in bits 16 to 31, and a block in 0 to 15.
    static const Modifier block_and_port;  ///< A block in bits 16 to 31, and a port in 0 to 15.
    static const Modifier two_ports;  ///< An input port in bits 8 to 15, and an output in 0 to 7.

    /// The number in the `bits` of `modifier`, which are one run, or zero if there are none.
    static constexpr u32 read(u32 modifier, u32 bits) {
        return bits != 0 ? (modifier & bits) >> __builtin_ctz(bits) : 0;
    }

    friend constexpr bool operator==(const Modifier&, const Modifier&) = default;
};

inline constexpr Modifier Modifier::other{};
inline constexpr Modifier Modifier::port{.port_bits = 0xFF};
inline constexpr Modifier Modifier::block{.block_bits = 0xFFFF};
inline constexpr Modifier Modifier::port_and_block{.port_bits = 0xFFFF'0000, .block_bits = 0xFFFF};
inline constexpr Modifier Modifier::block_and_port{.port_bits = 0xFFFF, .block_bits = 0xFFFF'0000};
inline constexpr Modifier Modifier::two_ports{.input_port_bits = 0xFF00, .port_bits = 0xFF};

/// What the count in a modifier counts.
enum class Counted : u8 {
    /// Records that each start on an 8-byte word, or follow the `whole_size` of the one before.
    records,
    packed_records,  ///< Records with nothing between them.
    entries,         ///< The entries in the tail of one record, whose layout gives its size.
};

/// Why a payload is not the records that its headers promise.
enum class PayloadFault : u8 { none, cut_short, stride_too_small, tail_too_long };

/// How an attribute is used. A layout that departs from the defaults declares
/// `static constexpr Usage usage`.
struct Usage {
    Methods methods = {};  ///< The requests that it takes. If empty, those usual in its class.
    Modifier modifier = {};
    Counted counted = Counted::records;
    /// For the `Variant` of an attribute: the block that has this layout.
    std::optional<u8> only_block = std::nullopt;
    bool on_omni_path = false;  ///< An Omni-Path SA serves this InfiniBand layout too.
    /// What saquery, smpquery, ibccquery and opasaquery call it, with spaces between.
    std::string_view short_names = {};
    /// The bits of a component mask for which opa-fm compares the wrong bits of a record. On
    /// Omni-Path the client leaves them out of a query, and picks among the records itself.
    u64 miscompared = 0;
};

/// All that a layout says of itself as an attribute, for code that works at run time.
struct AttributeInfo {
    Attribute attribute;
    const RecordInfo* record = nullptr;
    Usage usage = {};
    /// What a request for it holds, if that is another record: the layout's `AskedBy`.
    const AttributeInfo* asked_by = nullptr;
    /// What the reply to it holds, if that is another record: the layout's `AnsweredBy`.
    const AttributeInfo* answered_by = nullptr;
    /// The layout of one of its blocks, if that differs from the others': its `Variant`.
    const AttributeInfo* variant = nullptr;

    /// Whether it takes a request of this method.
    constexpr bool takes(Method request) const {
        const bool usual = usage.methods.empty();
        return (usual ? class_info(attribute.mgmt_class).methods : usage.methods).has(request);
    }

    /// The method that reads all there is of it. Nothing if it is only ever sent or reported.
    constexpr std::optional<Method> read_method() const {
        for (const Method method :
             {Method::get_table, Method::get_trace_table, Method::get_multi, Method::get}) {
            if (takes(method)) return method;
        }
        return std::nullopt;
    }

    /// Whether queries select its fields with a component mask.
    constexpr bool has_mask() const {
        return attribute.mgmt_class == MgmtClass::subn_adm && !is_common_attribute(attribute.id);
    }

    /// The attribute whose record a request holds.
    constexpr const AttributeInfo& query() const { return asked_by != nullptr ? *asked_by : *this; }

    /// Whether this is the layout of what `modifier` names, and not its variant or the reverse.
    constexpr bool describes(u32 modifier) const {
        if (variant != nullptr) return !variant->describes(modifier);
        return !usage.only_block ||
               *usage.only_block == Modifier::read(modifier, usage.modifier.block_bits);
    }

    /// This or its variant, whichever `describes` what `modifier` names.
    constexpr const AttributeInfo& as_of(u32 modifier) const {
        return variant != nullptr && !describes(modifier) ? *variant : *this;
    }

    /// Whether a MAD carries as many records of it as its modifier says.
    constexpr bool repeats() const {
        return usage.modifier.count_bits != 0 && usage.counted != Counted::entries;
    }

    /// Whether it is always one record of the layout's own size.
    constexpr bool is_plain() const { return record->whole_size == nullptr && !repeats(); }

    /// How many records go with `modifier`. A count of zero, which nodes refuse, is read as one.
    constexpr std::size_t count_in(u32 modifier) const {
        const u32 count = repeats() ? Modifier::read(modifier, usage.modifier.count_bits) : 1;
        return count != 0 ? count : 1;
    }

    /// The bytes from the start of the record at `first` to its end, or to the start of the next.
    /// They are read only if the layout has a `whole_size`.
    constexpr std::size_t extent(const std::byte* first, u32 modifier) const {
        const std::size_t size = record->size;
        if (record->whole_size == nullptr)
            return repeats() && usage.counted == Counted::records ? table_stride(size) : size;
        const std::size_t whole = record->whole_size(first, repeats() ? 0 : modifier);
        return whole > size ? whole : size;
    }

    /// Sets `whole` to the records in `data` that go with `modifier`, up to any fault.
    constexpr PayloadFault scan(ByteSpan data, u32 modifier, RawTable& whole) const {
        if (!is_plain()) [[unlikely]]
            return record->whole_size != nullptr ? scan_sized(data, modifier, whole)
                                                 : scan_even(data, modifier, whole);
        whole = RawTable::of_one(data, record->size);
        return whole.empty() ? PayloadFault::cut_short : PayloadFault::none;
    }

private:
    constexpr PayloadFault scan_even(ByteSpan data, u32 modifier, RawTable& whole) const {
        const std::size_t count = count_in(modifier), stride = extent(nullptr, modifier);
        if (data.size() > count * stride) data = data.first(count * stride);
        whole = RawTable{data, stride, record->size};
        return whole.size() == count ? PayloadFault::none : PayloadFault::cut_short;
    }

    constexpr PayloadFault scan_sized(ByteSpan data, u32 modifier, RawTable& whole) const {
        whole = RawTable{};
        for (std::size_t left = count_in(modifier), at = 0; left > 0; --left) {
            const ByteSpan rest = data.subspan(at);
            if (rest.size() < record->size) return PayloadFault::cut_short;
            std::size_t size = extent(rest.data(), modifier);
            // With no tail, what follows the fields is padding, which the last record may lack.
            const bool pads = repeats() && !record->fields.back().is_trailing();
            if (size > rest.size() && left == 1 && pads) size = rest.size();
            if (size > rest.size()) return PayloadFault::cut_short;
            if (!record->has_whole_tail(rest.first(size))) return PayloadFault::tail_too_long;
            whole.append(rest.first(size), *record);
            at += size;
        }
        return PayloadFault::none;
    }
};

namespace detail {
template <AttributeRecord R>
constexpr AttributeInfo describe_attribute();
}

/// The facts of `R` as an attribute. Beside `attribute` and `usage`, its layout may declare:
///
///     using AskedBy = PathRecord;      // a request for it holds one of these
///     using AnsweredBy = PathRecord;   // the reply to it holds these
///     using Variant = OtherLayout;     // of the one block that is its `Usage::only_block`
///
/// An `AskedBy` with the same attribute id stands only for the requests that it takes itself.
template <AttributeRecord R>
inline constexpr AttributeInfo attribute_info = detail::describe_attribute<R>();

template <AttributeRecord R>
constexpr AttributeInfo detail::describe_attribute() {
    AttributeInfo facts{R::attribute, &info<R>};
    if constexpr (requires { Usage{R::usage}; }) facts.usage = R::usage;
    if constexpr (requires { typename R::AskedBy; }) {
        facts.asked_by = &attribute_info<typename R::AskedBy>;
    }
    if constexpr (requires { typename R::AnsweredBy; }) {
        facts.answered_by = &attribute_info<typename R::AnsweredBy>;
    }
    if constexpr (requires { typename R::Variant; }) {
        facts.variant = &attribute_info<typename R::Variant>;
    }
    return facts;
}

}  // namespace ibwire
