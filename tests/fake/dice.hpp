// What makers of seeded SA requests share, in either dialect.
#pragma once

#include <ibwire/adapters/fake/detail/node/hardware.hpp>
#include <ibwire/adapters/fake/inquiry.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/mad/buffer.hpp>

#include <random>

namespace ibwire::test {

using fake::detail::Buffer;

/// An SA attribute, with records for requests to start from.
struct Subject {
    Attribute attribute;
    const RecordInfo* layout;
    u64 components = ~u64{0};  ///< Those that a request may select.
    std::vector<Buffer> records = {};
    const RecordInfo* asked_by = nullptr;

    /// What a request for it holds.
    const RecordInfo& asked() const { return asked_by != nullptr ? *asked_by : *layout; }
};

class Dice {
public:
    /// A request's SM_Key is below `keys`.
    Dice(u64 seed, std::vector<Subject> subjects, std::vector<Gid> ports, u64 keys)
        : random_{seed}, subjects_{std::move(subjects)}, ports_{std::move(ports)}, keys_{keys} {}

    u64 below(u64 count) { return random_() % count; }

    /// Tells it of a record in a reply, so that later requests can be about that.
    void learn(Attribute attribute, ByteSpan record) {
        for (Subject& subject : subjects_) {
            if (subject.attribute != attribute) continue;
            if (subject.records.size() == 24) subject.records.erase(subject.records.begin());
            subject.records.emplace_back(record.begin(), record.end());
        }
    }

    /// The same for a record that stays.
    void know(Attribute attribute, ByteSpan record) {
        subject_of(attribute).records.emplace_back(record.begin(), record.end());
    }

protected:
    bool chance(u64 percent) { return below(100) < percent; }

    template <class T>
    const T& pick(const std::vector<T>& all) {
        return all[below(all.size())];
    }

    template <class T>
    T one_of(std::initializer_list<T> all) {
        return all.begin()[below(all.size())];
    }

    const Subject& any_subject() { return pick(subjects_); }

    Subject& subject_of(Attribute attribute) {
        return *std::find_if(subjects_.begin(), subjects_.end(),
                             [&](auto& each) { return each.attribute == attribute; });
    }

    template <Record R>
    Value<R> known() {
        const auto& records = subject_of(R::attribute).records;
        return records.empty() ? Value<R>{} : Value<R>{*view<R>(pick(records))};
    }

    Gid port() {
        return chance(3)
                   ? Gid{chance(50) ? 0xFEC0ULL << 48 : ports_[0].prefix, Guid{below(3) << 21}}
                   : pick(ports_);
    }
    Method reading() { return chance(25) ? Method::get : Method::get_table; }

    /// Each of `bits` with that chance.
    u64 some(u64 bits, u64 percent) {
        u64 chosen = 0;
        for (unsigned bit = 0; bit < 64; ++bit) chosen |= u64{chance(percent)} << bit;
        return chosen & bits;
    }

    void randomise(MutableByteSpan record, const FieldInfo& field, u64 limit = ~u64{0}) {
        const unsigned width = std::min<unsigned>(field.width, 16);
        write_bits(record, field.offset + (field.is_number() ? field.width - width : 0), width,
                   below(limit));
    }

    Buffer mad(Attribute attribute, Method method, ByteSpan record, u64 component_mask) {
        const bool is_padded = attribute.dialect == Dialect::infiniband;
        Buffer bytes(is_padded ? ib_mad_size : SaHeader::wire_size + table_stride(record.size()));
        write_header(*view<MadHeader>(bytes), attribute, MgmtClass::subn_adm, method, 0);
        view<SaHeader>(bytes)->set(&SaHeader::component_mask, component_mask);
        view<SaHeader>(bytes)->set(&SaHeader::sm_key, below(keys_));
        std::copy(record.begin(), record.end(), bytes.begin() + SaHeader::wire_size);
        return bytes;
    }

    /// A record that exists, a few components of it, and sometimes one of them changed.
    Buffer query(const Subject& subject) {
        Buffer record =
            subject.records.empty() ? Buffer(subject.layout->size) : pick(subject.records);
        std::vector<FieldInfo> fields;
        for_each_leaf(*subject.layout, [&](const FieldInfo& field) {
            if ((field.mask() & subject.components) != 0) fields.push_back(field);
        });
        if (fields.empty()) return mad(subject.attribute, reading(), record, 0);
        u64 selected = chance(60) ? fields[0].mask() : 0;
        for (u64 count = below(4); count > 0; --count) {
            const FieldInfo& field = pick(fields);
            selected |= field.is_array() ? some(field.mask(), 50) : field.mask();
            if (chance(15) && field.kind != Kind::text) {
                randomise(record, field, chance(80) ? 12 : 65536);
            }
        }
        Buffer request = mad(subject.attribute, reading(), record, selected);
        if (chance(30)) view<MadHeader>(request)->set(&MadHeader::attribute_modifier, 1U << 31);
        return request;
    }

    /// Sets the selectors and their values, and returns the bits of some of them.
    template <Record R>
    u64 bound(Value<R>& record, u64 percent) {
        u64 selected = 0;
        const auto one = [&](auto selector, auto value, u64 limit) {
            if (!chance(percent)) return;
            randomise(record.bytes(), field_info(selector));
            randomise(record.bytes(), field_info(value), limit);
            selected |= some(mask(selector) | mask(value), 92);
        };
        one(&R::mtu_selector, &R::mtu, 7);
        one(&R::rate_selector, &R::rate, 23);
        one(&R::packet_life_time_selector, &R::packet_life_time, 22);
        return selected;
    }

private:
    std::mt19937_64 random_;
    std::vector<Subject> subjects_;
    std::vector<Gid> ports_;
    u64 keys_;
};

}  // namespace ibwire::test
