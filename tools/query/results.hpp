// Records of one layout, as a table, as listings or as JSON Lines.
#pragma once

#include "query/query.hpp"

#include <ibwire/print/table.hpp>

namespace ibwire::tool {

class Results {
public:
    struct Row {
        ByteSpan record;
        std::vector<std::string> labels{};  ///< What it is of: a cell for each of `label_names`.
        std::string json_members{};         ///< Said before its own fields, such as `"lid":5`.
        u64 unsupported = 0;  ///< The component mask of the counters that its node lacks.
    };

    /// Fails if --fields names what the layout lacks.
    static Result<Results> of(const RecordInfo& layout, const QueryOptions& options);

    /// Unless --fields is given, a table has the layout's key fields and these.
    void also_show(u64 component_mask) { also_.component_mask = component_mask; }
    /// And the fields of these names, if they make columns.
    void also_show(std::vector<std::string> names) { also_named_ = std::move(names); }
    /// And every field that is not zero in some row, as suits counters.
    void also_show_nonzero() { also_.nonzero = true; }
    /// Unless --fields or --json is given, prints every field as --verbose does.
    void list_in_full() { in_full_ = chosen_.empty(); }
    void set_label_names(std::vector<std::string> names) { label_names_ = std::move(names); }

    /// Prints to standard output, and returns `status` unless that fails.
    int print(std::span<const Row> rows, int status) const;

private:
    Results(const RecordInfo& layout, const QueryOptions& options)
        : layout_{&layout}, options_{&options} {}

    RecordView record_of(const Row& row) const { return *RecordView::parse(*layout_, row.record); }
    std::vector<std::byte> bytes_of(const Row& row) const;
    std::vector<NamedField> columns(std::span<const RecordView> records) const;
    void json_counts(Output& out, const Row& row, std::span<const NamedField> shown) const;
    void table(Output& out, std::span<const Row> rows) const;
    void csv(Output& out, std::span<const Row> rows) const;
    void listing(Output& out, const Row& row) const;
    void json(Output& out, const Row& row) const;

    const RecordInfo* layout_;
    const QueryOptions* options_;
    std::vector<NamedField> chosen_;
    std::vector<std::string> label_names_;
    AlsoShow also_;
    std::vector<std::string> also_named_;
    bool in_full_ = false;
    std::vector<NamedField> all_;
    bool has_counters_ = false;
};

}  // namespace ibwire::tool
