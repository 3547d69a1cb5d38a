// Printing a message's records, which for a large table may be shared out.
#pragma once

#include <ibwire/print/detail/message_parts.hpp>

namespace ibwire::detail {

/// Has `form.records(out, from, to)` print them all.
template <std::derived_from<Printing> Form>
void print_all_records(const Form& form, Output& out) {
    const TableSharing* const sharing = form.options.sharing;
    if (form.message().bytes.size() < TableSharing::least_size || sharing == nullptr) [[likely]]
        return form.records(out, 0, form.record_count());
    sharing->print(out, form.record_count(), [form](Output& part, auto from, auto to) {
        Phrasebook own;
        const Form run{{form.seen, form.pairing, form.extras, form.options, form.time, own}};
        run.records(part, from, to);
    });
}

}  // namespace ibwire::detail
