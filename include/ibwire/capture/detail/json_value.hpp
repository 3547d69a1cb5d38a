// One JSON text, parsed by nlohmann/json into two buffers that the next text uses again. Its own
// tree would allocate for every field, and take several times the time and memory.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/core/escape.hpp>

#include <nlohmann/json.hpp>

namespace ibwire::detail {

class JsonText;

/// A value inside a `JsonText`. It is also the iterator over the values beside it.
class JsonValue {
public:
    enum class Type : u8 { null, boolean, number, other_number, string, array, object };

    JsonValue(const JsonText& text, u32 index) : text_{&text}, index_{index} {}

    Type type() const;
    std::string_view key() const;     ///< Empty unless it is a member of an object.
    std::string_view string() const;  ///< Empty unless it is a string.
    u64 number() const;               ///< Of a number or a boolean.

    JsonValue begin() const { return {*text_, index_ + 1}; }
    JsonValue end() const;
    JsonValue operator*() const { return *this; }
    JsonValue& operator++() { return *this = end(); }
    bool operator==(const JsonValue&) const = default;

    std::size_t size() const {
        std::size_t count = 0;
        for (JsonValue each = begin(); each != end(); ++each) ++count;
        return count;
    }

    std::optional<JsonValue> find(std::string_view wanted) const {
        for (const JsonValue member : *this) {
            if (member.key() == wanted) return member;
        }
        return std::nullopt;
    }

private:
    const JsonText* text_;
    u32 index_;
};

class JsonText {
public:
    /// `text` is below 4 GiB. The value lasts until the next call. An error's offset is in `text`.
    Result<JsonValue> parse(std::string_view text) {
        nodes_.clear();
        characters_.clear();
        open_.clear();
        key_size_ = 0;
        // Room that is not used costs no memory, but growing would hold two copies at once.
        characters_.reserve(text.size());
        nodes_.reserve(text.size() / sizeof(Node));
        if (nlohmann::json::sax_parse(text.begin(), text.end(), this)) return JsonValue{*this, 0};
        return error_;
    }

    // What the parser calls.
    bool null() { return add(Type::null, 0); }
    bool boolean(bool value) { return add(Type::boolean, value ? 1 : 0); }
    bool number_unsigned(u64 value) { return add(Type::number, value); }
    bool number_integer(std::int64_t value) {
        return add(value == 0 ? Type::number : Type::other_number, 0);
    }
    bool binary(const nlohmann::json::binary_t& /*never*/) { return false; }
    bool start_object(std::size_t /*unknown*/) { return open(Type::object); }
    bool start_array(std::size_t /*unknown*/) { return open(Type::array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    /// Past 2^53, whoever wrote a number in this form has rounded it.
    bool number_float(double value, const std::string& /*typed*/) {
        const bool whole = value >= 0 && value <= 0x1p53 && value == std::floor(value);
        return whole ? add(Type::number, static_cast<u64>(value)) : add(Type::other_number, 0);
    }

    bool string(const std::string& value) {
        add(Type::string, value.size());
        characters_ += value;
        return true;
    }

    bool key(const std::string& name) {
        constexpr std::size_t longest = 255;
        key_size_ = static_cast<u8>(std::min(name.size(), longest));
        characters_.append(name, 0, key_size_);
        return true;
    }

    bool parse_error(std::size_t at, const std::string& /*token*/, const std::exception& cause) {
        // The library's words, without its own place before them and the input after them.
        std::string_view why = cause.what();
        why = why.substr(0, why.find("; last read"));
        const std::size_t dash = why.find(" - ");
        why.remove_prefix(dash != std::string_view::npos ? dash + 3 : why.find(' ') + 1);
        error_ = Error::malformed("this is not JSON: " + printable(why.substr(0, 200)), at);
        return false;
    }

private:
    friend JsonValue;
    using Type = JsonValue::Type;

    static constexpr std::size_t deepest = 32;

    struct Node {
        u64 number;  ///< A string's size; the index after the last value in an array or an object.
        u32 at;      ///< In `characters_`: its key ends there, and a string starts.
        u8 key_size;
        Type type;
    };

    bool add(Type type, u64 number) {
        nodes_.push_back(
            {number, static_cast<u32>(characters_.size()), std::exchange(key_size_, 0), type});
        return true;
    }

    bool open(Type type) {
        open_.push_back(nodes_.size());
        if (open_.size() <= deepest) return add(type, 0);
        error_ = Error::malformed(join("arrays and objects nest more than ", deepest, " deep"));
        return false;
    }

    bool close() {
        nodes_[open_.back()].number = nodes_.size();
        open_.pop_back();
        return true;
    }

    std::vector<Node> nodes_;
    std::string characters_;
    std::vector<std::size_t> open_;
    u8 key_size_ = 0;
    Error error_;
};

inline JsonValue::Type JsonValue::type() const { return text_->nodes_[index_].type; }
inline u64 JsonValue::number() const { return text_->nodes_[index_].number; }

inline std::string_view JsonValue::key() const {
    const JsonText::Node& node = text_->nodes_[index_];
    return {text_->characters_.data() + node.at - node.key_size, node.key_size};
}

inline std::string_view JsonValue::string() const {
    if (type() != Type::string) return {};
    return {text_->characters_.data() + text_->nodes_[index_].at,
            static_cast<std::size_t>(number())};
}

inline JsonValue JsonValue::end() const {
    return {*text_, type() >= Type::array ? static_cast<u32>(number()) : index_ + 1};
}

}  // namespace ibwire::detail
