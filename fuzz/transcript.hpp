// All that `decode --json` and `stats` would print of some messages.
#pragma once

#include "checks.hpp"

#include <ibwire/print/message.hpp>
#include <ibwire/print/statistics_json.hpp>

namespace ibwire::fuzz {

class Transcript {
public:
    void operator()(const Message& message) {
        const Dissection seen{message};
        printer_.print(seen, seen.mad() ? transactions_.observe(message, *seen.mad()) : Pairing{});
        statistics_.add(seen);
        if (seen.mad()) require_filters_to_tell(seen);
        ++messages_;
    }

    void see_data(const Message& packet) { statistics_.connections.observe_data(packet); }

    /// Checks the text, and returns it.
    std::string finish() {
        statistics_.finish();
        require(statistics_.totals.requests() + statistics_.totals.retries.count <= messages_,
                "no request is made up");
        print_json(json_, statistics_);
        require_json_lines(json_.text());
        Output screen;
        print(screen, statistics_);
        require_harmless_text(screen.text());
        return std::string{json_.text()};
    }

private:
    static void require_filters_to_tell(const Dissection& seen) {
        const Mad mad = *seen.mad();
        Filter own{{mad.mgmt_class()}, {mad.method()}, {{MgmtClass::any, mad.attribute_id()}}, {},
                   {mad.tid()},        seen.failed()};
        const AnyLid lid = seen.message().destination.lid;
        if (lid.is_long()) own.lid_ranges = {{lid.value(), lid.value()}};
        else own.lids = {lid};
        if (const Registry::Entry* known = registry.find(mad)) own.attributes = {known->attribute};
        require(own.passes(seen), "a filter passes the message that it describes");
        own.tids = {~mad.tid()};
        require(!own.passes(seen), "and not under another TID");
    }

    Output json_;
    MessagePrinter printer_{json_, {Style::json, true}};
    Transactions transactions_;
    Statistics statistics_;
    u64 messages_ = 0;
};

}  // namespace ibwire::fuzz
