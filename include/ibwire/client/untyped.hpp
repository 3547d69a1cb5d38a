// Requests for a record that is known only at run time, as on a command line.
#pragma once

#include <ibwire/client/calls/smp.hpp>
#include <ibwire/print/parse.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {

/// A `Query` for any layout.
struct UntypedQuery {
    std::vector<std::byte> record;
    u64 component_mask = 0;
};

/// From "field=value" texts. An MTU, rate or lifetime means "exactly" unless its selector is given.
IBWIRE_INLINE Result<UntypedQuery> parse_query(const RecordInfo& layout,
                                               std::span<const std::string> assignments);

/// `Records` for any layout. It owns their bytes, and is a range of `RecordView`. What would point
/// into a temporary does not compile.
class UntypedRecords {
    struct Rows {
        const RecordInfo* layout = nullptr;
        RawTable table;

        RecordView operator[](std::size_t index) const {
            return *RecordView::over(*layout, table[index]);
        }
    };

public:
    UntypedRecords(const RecordInfo& layout, std::vector<std::byte> bytes, std::size_t stride)
        : layout_{&layout}, bytes_{std::move(bytes)}, stride_{stride} {}

    std::size_t size() const { return rows().table.size(); }
    bool empty() const { return size() == 0; }

    RecordView operator[](std::size_t index) const& { return rows()[index]; }
    IndexIterator<Rows> begin() const& { return {rows(), 0}; }
    IndexIterator<Rows> end() const& { return {rows(), size()}; }
    void operator[](std::size_t) const&& = delete;
    void begin() const&& = delete;
    void end() const&& = delete;

    using Temporary = detail::SizeOnly<UntypedRecords>;

private:
    Rows rows() const {
        // A record that is all tail has no size of its own, but is not there without a byte.
        return {layout_, RawTable{bytes_, stride_, layout_->size != 0 ? layout_->size : 1}};
    }

    const RecordInfo* layout_;
    std::vector<std::byte> bytes_;
    std::size_t stride_;
};

/// Which part of a node an attribute is read of. Its layout says where a port and a block go.
struct Selection {
    std::optional<u8> port = std::nullopt;
    std::optional<u32> block = std::nullopt;
    u32 modifier = 0;  ///< Joined with what the other two put there.
    u32 vls = 0;       ///< A bit for each VL whose counters are wanted too.
};

/// Whether an attribute is of one port, which `Selection::port` names.
IBWIRE_INLINE bool has_ports(const AttributeInfo& attribute);

/// Whether a request for it cannot do without a port, which goes into its record.
IBWIRE_INLINE bool needs_port(const AttributeInfo& attribute);

/// Whether it has an entry for each of the VLs that `Selection::vls` names.
IBWIRE_INLINE bool has_vls(const AttributeInfo& attribute);

/// Whether it is a table of blocks, one of which `Selection::block` names.
IBWIRE_INLINE bool has_blocks(const AttributeInfo& attribute);

/// A `Call` for an attribute of the registry. A `Client` takes it like any other.
class UntypedCall {
public:
    using result_type = Result<UntypedRecords>;

    /// Any question, or why it cannot be put to `to`.
    static Result<UntypedCall> make(const AttributeInfo& attribute, const Recipient& to,
                                    const Question& question);

    /// Every record that matches, as `sa::get_table` yields them. `query` has the layout of
    /// `attribute.query()`.
    static Result<UntypedCall> sa(const AttributeInfo& attribute, const UntypedQuery& query);

    /// A Get from the agent of a node.
    static Result<UntypedCall> get(const AttributeInfo& attribute, const Recipient& node,
                                   const Selection& part = {});

    /// With the key of its class, in place of the client's.
    Result<UntypedCall> with_key(u64 key) const;

    /// The request alone, for a reply that is to stay unread. That of a temporary owns its bytes.
    Request request() const& IBWIRE_LIFETIMEBOUND {
        return {.mad = bytes_,
                .to = to_,
                .has_key = has_key_,
                .for_omni_path = {.withheld = withheld_}};
    }
    Request request() const&& { return detail::owning_request(*this); }

    /// Reads the records of a reply. An error status is an error.
    struct Reader {
        AttributeInfo attribute;
        bool sifts = false;  ///< The request is a query for these very records.

        Result<UntypedRecords> operator()(const Reply& reply) const;
    };

    Reader read;

private:
    UntypedCall() = default;

    std::optional<Address> to_;
    std::vector<std::byte> bytes_;
    u64 withheld_ = 0;
    bool has_key_ = false;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/untyped.ipp>
#endif
