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
        ++messages_;
    }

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
    Output json_;
    MessagePrinter printer_{json_, {Style::json, true}};
    Transactions transactions_;
    Statistics statistics_;
    u64 messages_ = 0;
};

}  // namespace ibwire::fuzz
