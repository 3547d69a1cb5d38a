#pragma once

#include <ibwire/capture/detail/message_encoder.hpp>
#include <ibwire/capture/json_reader.hpp>

namespace ibwire {

/// Finds where each object ends, so that a wrong one costs only itself.
class JsonReader::State {
public:
    State(std::function<void(const Error&)> refuse, const FieldOptions& options)
        : refuse_{std::move(refuse)}, encoder_{options} {}

    Result<> feed(std::string_view text, MessageSink deliver) {
        if (!damage_ && text.find('\0') != std::string_view::npos && messages_ == 0)
            damage_ = Error::malformed("this is not JSON in UTF-8: it may be UTF-16, or a capture");
        while (!text.empty() && !damage_) {
            if (depth_ != 0) within(text, deliver);
            else if (!whole_line(text, deliver)) between(text);
        }
        return damage_ ? Result<>{*damage_} : success();
    }

    Result<> finish(MessageSink deliver) {
        if (damage_) return *damage_;
        if (depth_ > 0) take(deliver);
        return success();
    }

private:
    static constexpr std::size_t long_object = std::size_t{1} << 20;

    Error at_line(u64 line, const std::string& why) const {
        return Error::malformed(detail::join("line ", line, ": ", why));
    }

    /// Most lines are one sound object, whose end need not be sought first.
    bool whole_line(std::string_view& text, MessageSink deliver) {
        if (text.front() != '{' || in_other_text_ || std::exchange(tried_line_, line_) == line_)
            return false;
        const std::string_view line = text.substr(0, text.find('\n'));
        if (line.size() > long_object || line[line.find_last_not_of('\r')] != '}') return false;
        if (line.find('\0') != std::string_view::npos) return false;  // The parser stops at one.
        const Result<detail::JsonValue> value = json_.parse(line);
        if (!value) return false;
        text.remove_prefix(line.size());
        first_line_ = line_;
        hand_on(encoder_.encode(*value), deliver);
        return true;
    }

    /// Passes over blanks, a byte order mark, and the brackets and commas of an array.
    void between(std::string_view& text) {
        const char c = text.front();
        if (c == '{' && !in_other_text_) {
            first_line_ = line_;
            object_ = "{";
            depth_ = 1;
            in_string_ = escaped_ = false;
        } else if (c == '\n') {
            ++line_;
            in_other_text_ = false;
        } else if (std::string_view{" \t\r[],\xEF\xBB\xBF"}.find(c) == std::string_view::npos &&
                   !std::exchange(in_other_text_, true)) {
            refuse_(at_line(line_, "expected a JSON object, as `ibwire decode --json` prints"));
        }
        text.remove_prefix(1);
    }

    void within(std::string_view& text, MessageSink deliver) {
        // After an object that lacks its end, a new one starts a line.
        if (object_.back() == '\n' && text.front() == '{' && !awaits_value()) return take(deliver);
        std::size_t size = 0;
        bool line_ends = false;
        while (size < text.size() && depth_ > 0 && !line_ends) {
            const char c = text[size++];
            line_ends = c == '\n';
            if (std::exchange(escaped_, false)) continue;
            if (c == '"') in_string_ = !in_string_;
            else if (in_string_) escaped_ = c == '\\';
            else if (c == '{') ++depth_;
            else if (c == '}') --depth_;
        }
        if (object_.size() + size > max_object_size) {
            damage_ = at_line(first_line_, detail::join("an object is at most ",
                                                        max_object_size >> 20, " MiB long"));
            return;
        }
        object_.append(text.substr(0, size));
        text.remove_prefix(size);
        line_ += line_ends ? 1 : 0;
        if (depth_ == 0 || (line_ends && in_string_)) take(deliver);
    }

    /// An object that began with more than its brace on one line was meant to end there.
    bool awaits_value() const {
        const bool is_spread = object_[1] == '\n' || object_[1] == '\r';
        const char last = object_[object_.find_last_not_of(" \t\r\n")];
        return is_spread && (last == '[' || last == ',' || last == ':');
    }

    void take(MessageSink deliver) {
        depth_ = 0;
        const Result<detail::JsonValue> value = json_.parse(object_);
        if (!value) {
            const std::size_t end =
                std::min<u64>(value.error().offset, object_.find_last_not_of(" \t\r\n"));
            const auto before = std::ranges::count(
                std::string_view{object_}.substr(0, end - (end > 0 ? 1 : 0)), '\n');
            return refuse_(at_line(first_line_ + static_cast<u64>(before), value.error().message));
        }
        // A large table's text and values are each several times its size, so they go at once.
        const bool is_long = object_.size() > long_object;
        if (is_long) std::string{}.swap(object_);
        Result<Message> message = encoder_.encode(*value);
        if (is_long) std::exchange(json_, {});
        hand_on(std::move(message), deliver);
    }

    void hand_on(Result<Message> message, MessageSink deliver) {
        if (!message) return refuse_(at_line(first_line_, message.error().message));
        message->frame = ++messages_;
        deliver(*message);
    }

    std::function<void(const Error&)> refuse_;
    detail::MessageEncoder encoder_;
    detail::JsonText json_;
    std::string object_;
    u64 line_ = 1, first_line_ = 1, tried_line_ = 0, messages_ = 0;
    std::size_t depth_ = 0;  // Of braces. Zero between objects.
    bool in_string_ = false, escaped_ = false, in_other_text_ = false;
    std::optional<Error> damage_;
};

IBWIRE_INLINE JsonReader::JsonReader(std::function<void(const Error&)> refuse,
                                     const FieldOptions& options)
    : state_{std::make_unique<State>(std::move(refuse), options)} {}
IBWIRE_INLINE JsonReader::JsonReader(JsonReader&& other) noexcept = default;
IBWIRE_INLINE JsonReader& JsonReader::operator=(JsonReader&& other) noexcept = default;
IBWIRE_INLINE JsonReader::~JsonReader() = default;

IBWIRE_INLINE Result<> JsonReader::feed(ByteSpan chunk, MessageSink deliver) {
    return state_->feed(detail::as_text(chunk), deliver);
}

IBWIRE_INLINE Result<> JsonReader::finish(MessageSink deliver) { return state_->finish(deliver); }

}  // namespace ibwire
