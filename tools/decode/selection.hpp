// Which messages `decode` and `stats` take, and the names of their nodes.
#pragma once

#include "decode/options.hpp"

#include <ibwire/capture/condition.hpp>
#include <ibwire/capture/filter.hpp>

namespace ibwire::tool {

class MessageSelection {
public:
    /// Every error is one of usage. Only for names does it read any input.
    static Result<MessageSelection> of(const DecodeOptions& options);

    const Filter& filter() const { return filter_; }

    /// What --where says, which `filter` includes.
    const std::optional<MessageCondition>& condition() const { return condition_; }

    /// Null without --names.
    const NodeDirectory* names() const { return fields_.names; }
    const FieldOptions& fields() const { return fields_; }

    bool passes(const Dissection& seen, const Pairing& pairing) const {
        return takes_all_ || filter_.passes(seen, pairing);
    }

    /// Counts the directed routes that --lid cannot see, and the messages that have no time.
    void note(const Dissection& seen, const Pairing& pairing = {}) {
        if (has_blind_spots_) [[unlikely]]
            count_unseen(seen, pairing);
    }

    /// Says how many those were.
    void remark() const;

private:
    Result<> add_names(const DecodeOptions& options);
    Result<> add_conditions(const FilterOptions& options);
    void count_unseen(const Dissection& seen, const Pairing& pairing);

    Filter filter_;
    bool takes_all_ = false;
    std::optional<MessageCondition> condition_;
    std::shared_ptr<const NodeDirectory> directory_;
    FieldOptions fields_;
    std::optional<Filter> without_lids_;
    bool is_by_time_ = false;
    bool has_blind_spots_ = false;
    u64 directed_ = 0;
    u64 untimed_ = 0;
    bool has_times_ = false;
};

}  // namespace ibwire::tool
