#include "decode/filters.hpp"
#include "decode/source.hpp"

#include <ibwire/print/message.hpp>

namespace ibwire::tool {

int decode(const DecodeOptions& options) {
    const Result<Filter> parsed = parse_filter(options.filter);
    if (!parsed) return fail(exit_usage, parsed.error().message);
    const Filter& filter = *parsed;

    const bool on_screen = is_terminal(STDOUT_FILENO);
    const Style style = options.json      ? Style::json
                        : options.verbose ? Style::listing
                                          : Style::summary;
    StandardOutput out;
    MessagePrinter printer{
        out, {style, options.show_keys, on_screen && std::getenv("NO_COLOR") == nullptr}};
    Transactions transactions;
    u64 damaged = 0;

    // Lines that go to the screen, or perhaps to a pager, would tear a progress bar.
    const bool to_file = ::lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 && !on_screen;
    const int status = Source{options.file, out, to_file}.read(
        [&](const Message& message) __attribute__((flatten)) {
            const Dissection seen{message};
            const Pairing pairing =
                seen.mad() ? transactions.observe(message, *seen.mad()) : Pairing{};
            if (!seen.error().empty()) ++damaged;
            if (filter.passes(seen)) printer.print(seen, pairing);
        });
    out.flush();
    return out.close(std::max(status, report_damaged(damaged)));
}

}  // namespace ibwire::tool
