// The JSON of `ibwire decode` in, messages out. It needs nlohmann/json, or ibwire-compiled.
#pragma once

#include <ibwire/capture/field_options.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

#include <functional>
#include <memory>

namespace ibwire {

/// Encodes each object that `MessagePrinter` prints in JSON as the message that it describes.
/// Missing fields are zero. Objects may lie on one line or on many, and inside one array. It is
/// used like `CaptureReader`; `append_message` makes a capture of what it delivers.
class JsonReader {
public:
    /// The most bytes in one object.
    static constexpr std::size_t max_object_size = std::size_t{256} << 20;

    /// `refuse` hears of each object that is wrong, with its line. Reading goes on after it. A key
    /// that is not zero is wrong, unless `options` shows keys.
    explicit JsonReader(std::function<void(const Error&)> refuse, const FieldOptions& options = {});
    JsonReader(JsonReader&& other) noexcept;
    JsonReader& operator=(JsonReader&& other) noexcept;
    ~JsonReader();

    /// Calls `deliver(const Message&)` for each object that `chunk` completes. Messages are
    /// numbered from 1. An error ends the reading.
    Result<> feed(ByteSpan chunk, MessageSink deliver);

    /// Says whether the input was whole.
    Result<> finish(MessageSink deliver);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/capture/detail/json_reader.ipp>
#endif
