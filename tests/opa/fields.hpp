// A record as names and numbers, so that two libraries' readings of it can be compared.
#pragma once

#include <ibwire/core/record_info.hpp>

#include <map>
#include <vector>

namespace ibwire::test {

/// Text, addresses and other bytes are a number for each byte.
using Fields = std::map<std::string, std::vector<u64>>;

inline std::vector<u64> numbers(ByteSpan bytes) {
    std::vector<u64> all;
    for (const std::byte byte : bytes) all.push_back(std::to_integer<u64>(byte));
    return all;
}

/// A field in the entries of an array is `array.field`. Other nested fields have their own names.
inline void read(const RecordInfo& record, ByteSpan bytes, Fields& fields,
                 const std::string& prefix = {}) {
    for (const FieldInfo& field : record.fields) {
        const std::string name = prefix + std::string{field.name};
        const std::size_t count = field.is_array() ? record.entries(field, bytes) : 1;
        const RecordInfo* inner =
            field.kind == Kind::overlay ? record.overlay(bytes.data()) : field.record;
        for (std::size_t i = 0; i < count && !field.is_filler(); ++i) {
            if (inner != nullptr)
                read(*inner, field.slice(bytes, i), fields, field.is_array() ? name + '.' : prefix);
            else if (field.is_number() && field.kind != Kind::ipv4)
                fields[name].push_back(field.read(bytes, i));
            else fields[name] = numbers(field.slice(bytes));
        }
    }
}

}  // namespace ibwire::test
