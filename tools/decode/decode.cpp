#include "common/output_file.hpp"
#include "decode/interrupt.hpp"
#include "decode/presenter.hpp"
#include "decode/source.hpp"

#include <ibwire/capture/cut.hpp>
#include <ibwire/capture/waiting.hpp>

namespace ibwire::tool {
namespace {

/// With --write, only what asks for a form of output is printed too.
bool prints_messages(const DecodeOptions& options) {
    return !options.write || options.json || options.verbose || options.bytes ||
           !options.fields.empty();
}

Result<std::optional<Columns>> columns_of(const DecodeOptions& options,
                                          const MessageSelection& selection) {
    if (options.fields.empty()) return std::optional<Columns>{};
    std::vector<std::string> names = options.fields;
    if (options.bytes && std::ranges::count(names, "bytes") == 0) names.emplace_back("bytes");
    const Result<Columns> columns = Columns::parse(names, selection.fields());
    if (!columns) return Error::malformed("--fields: " + columns.error().message);
    return std::optional{*columns};
}

class Decoding {
public:
    Decoding(const DecodeOptions& options, MessageSelection& selection,
             const std::optional<Columns>& columns, OutputFile* file)
        : options_{options}, selection_{selection}, columns_{columns},
          presenter_{out_, options, selection, columns}, file_{file},
          prints_{prints_messages(options)} {
        if (options.filter.unanswered) waiting_.emplace();
        if (file != nullptr)
            cut_.emplace([file](ByteSpan bytes) { file->write(bytes); }, options.show_keys);
    }

    int run() {
        // Lines that go to the screen, or perhaps to a pager, would tear a progress bar.
        const bool to_file =
            ::lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 && !is_terminal(STDOUT_FILENO);
        Source source{options_.files, out_, to_file || !prints_};
        source.before_flush = [this] { flush(); };
        source.keeps_complaints = waiting_.has_value();
        const int status = cut_ || waiting_        ? read_holding_back(source)
                           : presenter_.is_table() ? read_table(source)
                                                   : read(source);
        presenter_.flush();
        out_.flush();
        source.tell_complaints();
        selection_.remark();
        return out_.close(std::max(status, report_damaged(damaged_)));
    }

private:
    void flush() {
        presenter_.flush();
        if (!cut_) return;
        cut_->flush();
        file_->flush();
    }

    int read(Source& source) {
        Stages stages;
        stages.observe = [this](Batch batch) { observe(batch); };
        stages.printer = [this](Output& out) {
            return [this, own = std::make_shared<MessagePresenter>(out, options_, selection_,
                                                                   columns_, false)](Batch batch) {
                print(batch, *own);
            };
        };
        return source.read(std::move(stages), options_.threads);
    }

    /// A table's widths depend on its earlier rows, so one thread prints them all.
    int read_table(Source& source) {
        DissectionCache cache;
        return source.read([&](const Message& message) {
            Decoded each{message, cache};
            observe({&each, 1});
            print({&each, 1}, presenter_);
        });
    }

    [[gnu::flatten, gnu::noinline]] void observe(Batch batch) {
        for (Decoded& each : batch) {
            each.pair(transactions_);
            note(each.seen, each.pairing);
        }
    }

    [[gnu::flatten, gnu::noinline]] void print(Batch batch, MessagePresenter& presenter) const {
        for (const Decoded& each : batch) {
            if (selection_.passes(each.seen, each.pairing))
                presenter.print(each.seen, each.pairing);
        }
    }

    void note(const Dissection& seen, const Pairing& pairing) {
        if (!seen.error().empty()) ++damaged_;
        selection_.note(seen, pairing);
    }

    /// For what is chosen only by a later message, or by the lack of one.
    int read_holding_back(Source& source) {
        outlast_one_interrupt(options_.files);
        const auto watch = [this](const MadFrame& frame) { cut_->see(frame); };
        if (cut_) source.reader().watch_mads(watch);
        if (cut_) source.goes_on = [this] { return file_->is_open(); };
        const int status = source.read([this](const Message& message) { hold_back(message); });
        transactions_.finish([this](const Unanswered& lost) { give_up(lost); });
        if (!cut_) return status;
        if (cut_->finish() == 0) warn("no message was selected, so the capture is empty");
        return file_->close(std::max(status, status_));
    }

    void hold_back(const Message& message) {
        const Dissection seen{message};
        // A message that withdraws a request refers to it, and so must find it still held.
        lost_.clear();
        const auto lose = [this](const Unanswered& lost) { lost_.push_back(lost); };
        const Pairing pairing =
            seen.mad() ? transactions_.observe(message, *seen.mad(), lose) : Pairing{};
        note(seen, pairing);
        const bool selected = selection_.passes(seen, pairing);
        const Result<> written =
            cut_ ? cut_->add(message, pairing, selected && !waiting_) : success();
        if (!written)
            status_ = fail(exit_failed, "frame " + std::to_string(message.frame) + ": " +
                                            written.error().message);
        for (const Unanswered& lost : lost_) give_up(lost);
        if (waiting_) waiting_->add(message, pairing, selected);
        else if (selected && prints_) presenter_.print(seen, pairing);
    }

    void give_up(const Unanswered& lost) {
        const std::optional<Message> request = waiting_ ? waiting_->take(lost) : std::nullopt;
        if (cut_) cut_->add(lost, request.has_value());
        if (request && prints_)
            presenter_.print(Dissection{*request}, {Pairing::Role::request, lost.request});
    }

    const DecodeOptions& options_;
    MessageSelection& selection_;
    const std::optional<Columns>& columns_;
    StandardOutput out_;
    MessagePresenter presenter_;
    Transactions transactions_;
    OutputFile* file_;
    std::optional<CaptureCut> cut_;
    std::optional<WaitingRequests> waiting_;
    std::vector<Unanswered> lost_;
    bool prints_;
    u64 damaged_ = 0;
    int status_ = exit_done;
};

}  // namespace

int decode(const DecodeOptions& options) {
    if (options.write == "-" && prints_messages(options))
        return fail(exit_usage, "standard output cannot take both a capture and text");
    Result<MessageSelection> selection = MessageSelection::of(options);
    if (!selection) return fail(exit_usage, selection.error().message);
    const auto columns = columns_of(options, *selection);
    if (!columns) return fail(exit_usage, columns.error().message);
    if (!options.write) return Decoding{options, *selection, *columns, nullptr}.run();

    std::vector<std::string> inputs = options.files;
    inputs.insert(inputs.end(), options.names.begin(), options.names.end());
    Result<OutputFile> file = OutputFile::create(*options.write, options.force, inputs);
    if (!file) return fail(exit_usage, file.error().message);
    return Decoding{options, *selection, *columns, &*file}.run();
}

}  // namespace ibwire::tool
