// Compares the fake SA's replies with a real one's.
#pragma once

#include "fake/dice.hpp"

#include <ibwire/ib/multicast.hpp>
#include <ibwire/ib/notice.hpp>
#include <ibwire/ib/service.hpp>
#include <ibwire/print/diff.hpp>

#include <iostream>

namespace ibwire::test {

template <class T>
T must(Result<T> result) {
    if (!result) std::exit((std::cerr << result.error().message << '\n', 2));
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

class Judge {
public:
    explicit Judge(std::vector<Subject> all) : subjects{std::move(all)} {}
    virtual ~Judge() = default;

    /// An empty reply is silence. `dice` learns of the records that clients make. Returns how many
    /// records the fake gave.
    std::size_t compare(Mad request, Lid from, const Buffer& ours, const Buffer& theirs,
                        Dice& dice) {
        ++requests_;
        if (describe(ours) != describe(theirs))
            return complain(request, from, describe(ours) + " != " + describe(theirs)), 0;
        if (ours.empty()) return ++unanswered_, 0;
        const Mad reply = *Mad::over(ours);
        if (!reply.status().is_ok()) return ++refused_, 0;
        const Subject& subject = *subject_of(reply);
        const auto mine = sorted_records(reply, subject, false);
        const auto real = sorted_records(*Mad::over(theirs), subject, true);
        if (!mine.empty()) ++with_records_;
        const bool changes = reply.carries(MCMemberRecord::attribute) ||
                             reply.carries(ServiceRecord::attribute) ||
                             reply.carries(InformInfoRecord::attribute);
        if (!mine.empty() && changes) dice.learn(subject.attribute, mine[dice.below(mine.size())]);
        const auto [a, b] = std::mismatch(mine.begin(), mine.end(), real.begin(), real.end());
        if (a != mine.end()) complain(request, from, differences(*subject.layout, *a, *b));
        return mine.size();
    }

    bool has_seen_enough() const { return failures_ >= 8; }

    /// Prints the counts, and returns whether all replies were equal.
    bool verdict() const {
        std::cout << "{\"requests\": " << requests_ << ", \"with_records\": " << with_records_
                  << ", \"refused\": " << refused_ << ", \"unanswered\": " << unanswered_ << "}\n";
        return failures_ == 0;
    }

    static void blank(const FieldInfo& field, MutableByteSpan record) {
        for (unsigned bit = 0; bit < field.width; ++bit)
            write_bits(record, field.offset + bit, 1, 0);
    }

protected:
    /// Takes out of a record what is not to be compared.
    virtual void tidy(Attribute attribute, MutableByteSpan record, bool is_real) const = 0;

    /// The same for the headers of a reply.
    virtual u16 attribute_offset(Mad reply) const {
        return reply.sa()->get(&SaHeader::attribute_offset);
    }

    static std::string differences(const RecordInfo& layout, ByteSpan ours, ByteSpan theirs) {
        Output out;
        print(out << "records differ, at ", *RecordView::parse(layout, ours), Style::summary);
        for (const Difference& each :
             diff(*RecordView::parse(layout, ours), *RecordView::parse(layout, theirs), true))
            out << "; " << to_string(each);
        const auto first = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
        return std::string{out.text()} + "; from byte " + std::to_string(first);
    }

    void complain(Mad request, Lid from, const std::string& difference) {
        ++failures_;
        const u64 selected = request.sa()->get(&SaHeader::component_mask);
        Output out;
        const Subject* subject = subject_of(request);
        if (const auto record = subject != nullptr
                                    ? RecordView::parse(subject->asked(), request.payload())
                                    : Error::malformed({}))
            print(out, *record, Style::json, {true, selected});
        std::cerr << to_string(request.method()) << ' ' << to_hex(request.attribute_id())
                  << " in version " << +request.header().get(&MadHeader::class_version)
                  << " from LID " << from << ", key " << request.sa()->get(&SaHeader::sm_key)
                  << ", mask " << to_hex(selected) << ' ' << out.text()
                  << "\n  fake != real: " << difference << '\n';
    }

    std::vector<Subject> subjects;

private:
    const Subject* subject_of(Mad mad) const {
        for (const Subject& subject : subjects) {
            if (mad.carries(subject.attribute)) return &subject;
        }
        return nullptr;
    }

    std::vector<Buffer> sorted_records(Mad mad, const Subject& subject, bool is_real) const {
        std::vector<Buffer> records;
        const RawTable table = *mad.records({subject.attribute, subject.layout});
        for (const ByteSpan padded : table) {
            const ByteSpan record = padded.first(subject.layout->size);
            tidy(subject.attribute, records.emplace_back(record.begin(), record.end()), is_real);
        }
        std::sort(records.begin(), records.end());
        return records;
    }

    std::string describe(const Buffer& reply) const {
        const auto mad = Mad::over(reply);
        if (!mad) return "silence";
        const bool has_own_size = mad->is_table() || mad->dialect() != Dialect::infiniband;
        return to_string(mad->method()) + " " + to_hex(mad->attribute_id()) + " to " +
               std::to_string(static_cast<u32>(mad->tid())) + ", status " +
               to_string(mad->status()) +
               (has_own_size ? ", bytes " + std::to_string(reply.size()) : "") + ", offset " +
               std::to_string(attribute_offset(*mad)) + (mad->rmpp() ? ", RMPP" : "") + ", key " +
               to_hex(mad->sa()->get(&SaHeader::sm_key));
    }

    u64 requests_ = 0;
    u64 failures_ = 0;
    u64 with_records_ = 0;
    u64 refused_ = 0;
    u64 unanswered_ = 0;
};

}  // namespace ibwire::test
