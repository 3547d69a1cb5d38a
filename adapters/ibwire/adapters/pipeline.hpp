// Reading, decoding and printing a capture on several threads.
#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/capture/reader.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/print/output.hpp>

namespace ibwire {
namespace detail {
class Crew;
}

/// A message on its way through a `Pipeline`.
struct Decoded {
    Decoded(const Message& message IBWIRE_LIFETIMEBOUND, DissectionCache& cache)
        : seen{message, cache} {}

    /// Sets `pairing`. This is for `Stages::observe`.
    void pair(Transactions& transactions) {
        if (seen.mad())
            transactions.observe_into(pairing, seen.message(), *seen.mad(),
                                      [](const Unanswered&) {});
    }

    Dissection seen;
    Pairing pairing;
};

/// Messages that follow one another in a capture. They last until the stage returns.
using Batch = std::span<Decoded>;

/// What a `Pipeline` does with each batch. A stage that is not set is left out.
struct Stages {
    /// Prints a batch to the `Output` that it was made for.
    using Print = std::function<void(Batch)>;

    /// Sees every batch, one at a time and in order. This is the place for pairing and counting.
    std::function<void(Batch)> observe = nullptr;

    /// Hears what a reader's `watch_data` would, in its place between the calls of `observe`.
    std::function<void(const Message& packet)> observe_data = nullptr;

    /// Each thread calls this once, to make its own `Print`. Those calls, and the `Print`s, run at
    /// the same time as each other and as every other stage.
    std::function<Print(Output& out)> printer = nullptr;

    /// Takes what was printed, in order. If it returns false the reading ends, without an error.
    std::function<bool(std::string_view text)> write = nullptr;

    /// Hears, in turn with `write`, how much of a file is done, from 0 to 1. Not so of a pipe.
    std::function<void(double done)> progress = nullptr;

    /// Is asked, in turn with `write`, after each chunk and while a pipe is silent. If it returns
    /// false the reading ends, without an error.
    std::function<bool()> goes_on = nullptr;
};

/// How a `Pipeline` works. None of this changes what it writes, but for `known`.
struct PipelineOptions {
    static constexpr unsigned most_threads = 64;

    /// The caller's among them. Zero takes as many as stay busy, up to the cores that the process
    /// may use. The first two chunks' worth is done on the caller's thread alone.
    unsigned threads = 0;
    std::size_t chunk_size = std::size_t{512} << 10;  ///< The most that a thread reads at once.
    Registry known = registry;
};

/// Runs `Stages` over the messages of a capture. Each thread carries one chunk of the file from
/// reading to writing, and waits for its turn at the stages that need order. So the text is the
/// same with any number of threads, and a live pipe's is written as each message arrives.
class Pipeline {
public:
    explicit Pipeline(Stages stages, PipelineOptions options = {})
        : stages_{std::move(stages)}, options_{options} {}

    /// Reads a pcap, pcapng or ERF file, as `read_capture` does. An error comes after all that
    /// precedes the damage is written. An exception from a stage ends the reading, and comes out
    /// here.
    Result<> read(const std::string& path) {
        CaptureReader reader;
        return read(path, reader);
    }

    /// The same, with a `CaptureReader` or an `InputReader` of your own. With `observe_data`, this
    /// sets the reader's `watch_data`, so feed that reader only while this pipeline lasts.
    Result<> read(const std::string& path, auto& reader) {
        return read(path, reader, [&](MessageSink deliver) { return reader.finish(deliver); });
    }

    /// The same for a file that others follow, as `read_capture_part` reads it.
    Result<> read_part(const std::string& path, auto& reader) {
        return read(path, reader, [&](MessageSink deliver) { return reader.end_file(deliver); });
    }

    /// For a callback of the reader: returns when all that was delivered so far has been written.
    /// No stage runs from then until the callback returns.
    void catch_up();

private:
    using Feed = FunctionRef<Result<>(ByteSpan chunk, MessageSink deliver)>;

    struct DataWatch {
        detail::Crew* crew = nullptr;  // During a reading.

        void operator()(const Message& packet) const;
    };

    Result<> read(const std::string& path, auto& reader, auto end) {
        if (stages_.observe_data) reader.watch_data(watch_);
        return run(path, [&](ByteSpan chunk, MessageSink deliver) {
            return chunk.empty() ? end(deliver) : reader.feed(chunk, deliver);
        });
    }

    Result<> run(const std::string& path, Feed feed);

    Stages stages_;
    PipelineOptions options_;
    DataWatch watch_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/detail/pipeline.ipp>
#endif
