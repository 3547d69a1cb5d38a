// What a message's JSON object says outside its MAD: the time and both addresses.
#pragma once

#include <ibwire/capture/detail/facts.hpp>
#include <ibwire/capture/detail/moments.hpp>
#include <ibwire/capture/detail/record_encoder.hpp>

namespace ibwire::detail {

/// An object whose keys have been checked against a list.
template <std::size_t Count>
class JsonMembers {
public:
    /// With `open`, other keys are someone else's to check. A null is as good as no member.
    static Result<JsonMembers> of(std::optional<JsonValue> object,
                                  const std::string_view (&keys)[Count], bool open = false) {
        JsonMembers members{keys};
        if (!object) return members;
        if (object->type() != JsonValue::Type::object)
            return Error::malformed("expected an object");
        for (const JsonValue member : *object) {
            const std::size_t index = members.index_of(member.key());
            if (index == Count && open) continue;
            if (index == Count)
                return unknown_key(member.key(), std::vector<std::string>{keys, keys + Count});
            if (members.values_[index]) return repeated_key(member.key());
            if (member.type() != JsonValue::Type::null) members.values_[index] = member;
        }
        return members;
    }

    /// `key` is in the list.
    const std::optional<JsonValue>& operator[](std::string_view key) const {
        return values_[index_of(key)];
    }

    /// Sets `into`, if the key is there.
    template <std::unsigned_integral T>
    Result<> read(std::string_view key, T& into, Kind kind = Kind::number,
                  u16 width = 8 * sizeof(T)) const {
        if (!(*this)[key]) return success();
        const Result<u64> number = json_number(*(*this)[key], facts::shape(kind, width));
        if (!number) return inside(key, number.error());
        into = static_cast<T>(*number);
        return success();
    }

private:
    explicit JsonMembers(const std::string_view* keys) : keys_{keys} {}

    std::size_t index_of(std::string_view key) const {
        return static_cast<std::size_t>(std::find(keys_, keys_ + Count, key) - keys_);
    }

    const std::string_view* keys_;
    std::array<std::optional<JsonValue>, Count> values_;
};

/// The first error among `steps`.
inline Result<> all_of(std::initializer_list<Result<>> steps) {
    for (const Result<>& step : steps) {
        if (!step) return step;
    }
    return success();
}

inline Result<u64> json_time(JsonValue value) {
    const Result<Moment> when = MomentParser::parse(value.string());
    if (!when) return when.error();
    constexpr u64 end_of_erf_time = (u64{1} << 32) * ns_per_second;
    if (when->start_ns >= end_of_erf_time)
        return Error::malformed("a capture's clock ends in 2106");
    return when->start_ns;
}

/// A packet has one SL and one P_Key, which either address may give.
class JsonAddresses {
public:
    explicit JsonAddresses(bool on_omni_path) : on_omni_path_{on_omni_path} {}

    Result<> read(const std::optional<JsonValue>& object, Address& address) {
        static constexpr std::string_view keys[] = {"lid", "gid", "qp", "sl", "p_key", "name"};
        const auto given = JsonMembers<std::size(keys)>::of(object, keys);
        if (!given) return given.error();
        u32 lid = 0;
        u8 sl = sl_.value_or(0);
        u16 p_key = p_key_.value_or(0);
        Result<> numbers =
            all_of({given->read("lid", lid), given->read("qp", address.qp, Kind::number, 24),
                    given->read("sl", sl, Kind::number, on_omni_path_ ? 5 : 4),
                    given->read("p_key", p_key)});
        if (!numbers) return numbers;
        if (sl != sl_.value_or(sl) || p_key != p_key_.value_or(p_key))
            return Error::malformed(
                "its sl or p_key is not the source's, but a packet has one of each");
        if ((*given)["sl"]) sl_ = sl;
        if ((*given)["p_key"]) p_key_ = p_key;
        // On Omni-Path only the QP tells a group from a port whose long LID has the same number.
        constexpr u32 multicast_qp = 0xFF'FFFF;
        address.lid = AnyLid::numbered(lid, on_omni_path_ && address.qp != multicast_qp);
        const auto& gid = (*given)["gid"];
        if (gid) address.gid = Gid::parse(gid->string());
        if (gid && !address.gid)
            return inside("gid", Error::malformed("expected a GID such as fe80::2:c903:0:1"));
        return success();
    }

    void complete(Address& address) const {
        address.sl = sl_.value_or(0);
        address.p_key = p_key_ ? PKey{*p_key_} : PKey::default_full;
    }

private:
    bool on_omni_path_;
    std::optional<u8> sl_;
    std::optional<u16> p_key_;
};

}  // namespace ibwire::detail
