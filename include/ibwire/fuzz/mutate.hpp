// Mutations that know what a MAD is made of.
#pragma once

#include <ibwire/dissection.hpp>
#include <ibwire/fuzz/generate.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

namespace ibwire::fuzz {
namespace detail {

/// One change to one MAD or reassembled table.
class MessageMutation {
public:
    /// `input` starts with readable headers.
    MessageMutation(Input& input, Random& random, const Registry& known)
        : input_{input}, mad_{*Mad::over(input)}, random_{random}, known_{known},
          entry_{Registry::payload_of(mad_, known.find(mad_))} {}

    /// Half the turns go to what frames the records, since that is what a parser computes with.
    void apply() {
        switch (random_.below(16)) {
        case 0: return random_.one_in(2) ? another_attribute() : common_header_field();
        case 1: return class_header_field();
        case 2:
        case 3:
        case 4: return length();
        case 5:
        case 6:
        case 7:
        case 8:
        case 9: return framing();
        default: return record_field();
        }
    }

private:
    std::size_t record_size() const { return entry_ != nullptr ? entry_->record->size : 8; }

    void another_attribute() { input_ = generate_any(random_(), known_); }

    void common_header_field() { mutate_field(info<MadHeader>, input_, random_); }

    void class_header_field() {
        const bool rmpp = uses_rmpp(mad_.mgmt_class()) && random_.one_in(2);
        const RecordInfo* header = rmpp ? &info<RmppHeader> : class_header(mad_);
        mutate_field(header != nullptr ? *header : info<MadHeader>, input_, random_);
    }

    /// The bytes of one of the records, if there are any.
    std::optional<MutableByteSpan> some_record() {
        RawTable records;
        if (entry_ != nullptr) mad_.scan(*entry_, records);
        if (records.empty()) return std::nullopt;
        const ByteSpan record = records[random_.below(records.size())];
        const auto start = static_cast<std::size_t>(record.data() - input_.data());
        return std::span{input_}.subspan(start, record.size());
    }

    void record_field() {
        if (const auto record = some_record()) mutate_field(*entry_->record, *record, random_);
        else random_.one_in(2) ? another_attribute() : length();
    }

    void framing() {
        if (mad_.is_table()) return stride();
        if (random_.one_in(2) && count()) return;
        mad_.sa() ? component_mask() : record_field();
    }

    /// Of the records that the modifier counts, of the hops of a route, or of the entries of a
    /// record's array.
    bool count() {
        const u32 counting = entry_ != nullptr ? entry_->usage.modifier.count_bits : 0;
        if (counting != 0 && random_.one_in(2)) {
            const u32 count = Modifier::read(mad_.modifier(), counting);
            const u32 other = random_.one_of<u32>({0, count - 1, count + 1, 0xFF});
            view<MadHeader>(input_)->set(
                &MadHeader::attribute_modifier,
                completed_modifier(*entry_, mad_.modifier() & ~counting, static_cast<u8>(other)));
            return true;
        }
        const RecordInfo* header = class_header(mad_);
        if (header != nullptr && mutate_count(*header, input_, random_)) return true;
        const auto record = some_record();
        return record && mutate_count(*entry_->record, *record, random_);
    }

    /// To a boundary between headers or records, or a byte to either side of it.
    void length() {
        const std::size_t headers = mad_.headers_size();
        const std::size_t step = table_stride(record_size());
        const std::size_t old_size = input_.size();
        const std::size_t edge =
            random_.one_of({headers, headers + record_size(), headers + step, ib_mad_size,
                            old_size + step, std::max(old_size, headers + step) - step});
        input_.resize(edge + random_.one_of<std::size_t>({0, 1, 1, 1, 2}) - 1);
        // What is added repeats the record before it.
        for (std::size_t at = std::max(old_size, headers + step); at < input_.size(); ++at)
            input_[at] = input_[at - step];
    }

    void stride() {
        const std::size_t right = table_stride(record_size());
        const std::size_t payload = mad_.payload().size();
        set_stride(input_, random_.one_of<std::size_t>({0, 8, right / 2, right - 8, right + 8,
                                                        random_.below(2 * right), payload,
                                                        payload + 8, 0xFFFF * 8}));
    }

    void component_mask() {
        const u64 old = mad_.sa()->get(&SaHeader::component_mask);
        const u64 fields = entry_ != nullptr ? some_mask(*entry_->record, random_) : random_();
        view<SaHeader>(input_)->set(
            &SaHeader::component_mask,
            random_.one_of<u64>({0, ~u64{0}, fields, old ^ fields, old | fields}));
    }

    Input& input_;
    Mad mad_;  // Over `input_`, until its size changes.
    Random& random_;
    const Registry& known_;
    const Registry::Entry* entry_;
};

inline std::vector<Input> split_datagrams(const Input& input) {
    std::vector<Input> datagrams;
    for (std::size_t at = 0; at + ib_mad_size <= input.size(); at += ib_mad_size) {
        datagrams.emplace_back(&input[at], &input[at] + ib_mad_size);
    }
    return datagrams;
}

/// The RMPP segments of a fresh table, or else one fresh MAD.
inline std::vector<Input> fresh_datagrams(Random& random, const Registry& known) {
    Input message = generate_any(random(), known);
    // Few records make a transfer, so draw again.
    for (std::size_t tries = random.below(16); tries > 0 && !Mad::over(message)->rmpp(); --tries) {
        message = generate_any(random(), known);
    }
    const Mad mad = *Mad::over(message);
    if (!mad.rmpp() || mad.dialect() != Dialect::infiniband) return {std::move(message)};
    const RmppSegments segments{mad};
    RmppSegments::Buffer buffer;
    std::vector<Input> datagrams;
    for (u32 number = 1; number <= segments.size(); ++number) {
        const ByteSpan segment = segments.write(number, buffer);
        datagrams.emplace_back(segment.begin(), segment.end());
    }
    return datagrams;
}

}  // namespace detail

/// Changes one thing in a MAD or a reassembled table: a field, a count, the length,
/// AttributeOffset, the component mask or the attribute. What is no MAD becomes one.
inline void mutate(Input& message, Random& random, const Registry& known = registry) {
    if (Mad::over(message)) detail::MessageMutation{message, random, known}.apply();
    else message = generate_any(random(), known);
}

/// Changes one thing in 256-byte datagrams that lie end to end: one is lost, repeated, moved,
/// changed, or answered by an ACK, STOP or ABORT; or another transfer is woven in.
inline void mutate_sequence(Input& sequence, Random& random, const Registry& known = registry) {
    std::vector<Input> datagrams = detail::split_datagrams(sequence);
    const auto somewhere = [&](std::size_t places) {
        return datagrams.begin() + static_cast<std::ptrdiff_t>(random.below(places));
    };
    const std::size_t count = datagrams.size();
    switch (count == 0 ? 0 : random.below(10)) {
    case 0: {
        auto place = somewhere(count + 1);
        for (Input& fresh : detail::fresh_datagrams(random, known)) {
            place = datagrams.insert(place, std::move(fresh)) + 1;
            if (place != datagrams.end() && random.one_in(2)) ++place;
        }
        break;
    }
    case 1: datagrams.erase(somewhere(count)); break;
    case 2: datagrams.insert(somewhere(count + 1), Input{random.pick(datagrams)}); break;
    case 3: std::iter_swap(somewhere(count), somewhere(count)); break;
    case 4: mutate_field(info<RmppHeader>, *somewhere(count), random); break;
    case 5: {
        Input answer = random.pick(datagrams);
        if (!random.one_in(4)) answer[3] ^= std::byte{response_bit};
        const RmppType type =
            random.one_of({RmppType::ack, RmppType::stop, RmppType::abort, RmppType::none});
        view<RmppHeader>(answer)->set(&RmppHeader::rmpp_type, type);
        datagrams.insert(somewhere(count + 1), std::move(answer));
        break;
    }
    default: mutate(*somewhere(count), random, known);
    }
    sequence.clear();
    for (Input& datagram : datagrams) {
        datagram.resize(ib_mad_size);
        sequence.insert(sequence.end(), datagram.begin(), datagram.end());
    }
}

}  // namespace ibwire::fuzz
