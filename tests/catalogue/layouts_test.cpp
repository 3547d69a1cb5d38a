// Every layout of both dialects, through the typed API and through the registry.
#include "catalogue/fields.hpp"

#include <ibwire/fields/walk.hpp>
#include <ibwire/ib/private_data.hpp>
#include <ibwire/nvidia/records.hpp>
#include <ibwire/opa/aggregate.hpp>
#include <ibwire/opa/pa.hpp>
#include <ibwire/opa/pma.hpp>
#include <ibwire/registry.hpp>

#include <doctest/doctest.h>

#include <set>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// Random bytes in which `invert` must flip exactly the bits that it is given.
class Trial {
public:
    Trial(std::size_t size, std::mt19937& random) : bytes{random_bytes(size, random)} {}

    u64 inverse(unsigned offset, unsigned width) const {
        u64 number = 0;
        for (unsigned bit = offset; bit < offset + width; ++bit) {
            number = number << 1 | (std::to_integer<u64>(~bytes[bit / 8] >> (7 - bit % 8)) & 1);
        }
        return number;
    }

    /// What the bytes should be once these bits are inverted.
    const Buffer& expect(unsigned offset, unsigned width) {
        expected_ = bytes;
        flip_bits(expected_, offset, width);
        return expected_;
    }

    void check(bool was_set, unsigned offset) const {
        INFO("the field at bit " << offset);
        CHECK(was_set);
        CHECK(bytes == expected_);
    }

    Buffer bytes;

private:
    Buffer expected_;
};

/// A `T` that is the inverse of the one at `offset`.
template <class T, unsigned Width>
auto inverse_value(Trial& trial, unsigned offset) {
    const std::byte* const inverted = trial.expect(offset, Width).data() + offset / 8;
    if constexpr (NumberCoded<T>) return Coding<T>::decode(trial.inverse(offset, Width));
    else if constexpr (std::same_as<T, Gid>) return Gid::load(inverted);
    else if constexpr (Record<T>) return detail::view_at<T>(inverted);
    else if constexpr (std::same_as<T, Text>)
        return std::string_view{reinterpret_cast<const char*>(inverted), Width / 8};
    else return std::span<const std::byte, Width / 8>{inverted, Width / 8};
}

/// `get` and `set` need only the type of a pointer to a member, so a null one names the field.
template <class R, class T, unsigned Offset, unsigned Width>
void invert_field(Trial& trial) {
    constexpr Field<T, Offset, Width> R::* field = nullptr;
    const MutableView<R> record = *view<R>(trial.bytes);
    if constexpr (requires { typename Coding<T>::Entry; }) {
        constexpr unsigned step = Coding<T>::describe().entry_width;
        for (unsigned at = 0; at < Width; at += step) {
            const auto value = inverse_value<typename Coding<T>::Entry, step>(trial, Offset + at);
            trial.check(record.get(field).try_set(at / step, value), Offset + at);
        }
    } else {
        const auto value = inverse_value<T, Width>(trial, Offset);
        trial.check(record.try_set(field, value), Offset);
        if constexpr (NumberCoded<T>) trial.check(record.get(field) == value, Offset);
    }
}

/// Initialises any member of the layout `R`, and so learns its type.
template <class R>
struct Visitor {
    Trial& trial;
    detail::Roster& visited;

    template <class T, unsigned Offset, unsigned Width>
    operator Field<T, Offset, Width>() const {
        if constexpr (Width > 0 && !Coding<T>::describe().is_filler()) {
            invert_field<R, T, Offset, Width>(trial);
        }
        return {&visited};
    }

    operator opa::Selectable() const { return {&visited, {}}; }
};

template <class R>
void invert_each_field(std::mt19937& random) {
    INFO(R::about.name);
    Trial trial{R::wire_size, random};
    detail::Roster visited;
    constexpr std::size_t members = info<R>.fields.size() + requires { &R::selectable; };
    [&]<std::size_t... I>(std::index_sequence<I...>) {
        [[maybe_unused]] const R layout{{detail::UseValueOrView{}},
                                        (void(I), Visitor<R>{trial, visited})...};
    }(std::make_index_sequence<members>{});
    CHECK(visited.signed_in_count == info<R>.fields.size());
}

}  // namespace

TEST_CASE("setting a field of any registered record changes its bits and no others") {
    std::mt19937 random{3};
    std::set<const RecordInfo*> visited;
    const auto visit = [&]<class R>(std::type_identity<R>) {
        invert_each_field<R>(random);
        visited.insert(&info<R>);
    };
    IbRecords::for_each(visit);
    IbOverlays::for_each(visit);
    opa::AllRecords::for_each(visit);
    opa::SmaRecords::for_each(visit);
    (opa::PmaRecords{} + opa::PaRecords{}).for_each(visit);
    (opa::Overlays{} + opa::TrapDetails{}).for_each(visit);
    (nvidia::AllRecords{} + nvidia::Overlays{} + PrivateDataRecords{}).for_each(visit);
    RecordList<CmPath, opa::SwitchCost, opa::AggregateRequest>::for_each(visit);
    for (const Registry::Entry& entry : registry.entries()) CHECK(visited.contains(entry.record));
}

TEST_CASE("the field table sets the same bits, nested records included") {
    std::mt19937 random{4};
    for (const Registry::Entry& entry : registry.entries()) {
        INFO(entry.record->name);
        Trial trial{entry.record->size, random};
        for_each_leaf(*entry.record, [&](const FieldInfo& field) {
            const unsigned width = field.value_width();
            for (unsigned at = 0; field.is_number() && at < field.width; at += width) {
                const u64 inverse = field.read(trial.bytes, at / width) ^ all_ones(width);
                trial.expect(field.offset + at, width);
                trial.check(field.write(trial.bytes, inverse, at / width), field.offset + at);
            }
        });
    }
}

TEST_CASE("every attribute is found by its id, and fits its MAD") {
    const auto check = []<class R>(std::type_identity<R>) {
        INFO(R::about.name);
        constexpr Attribute attribute = R::attribute;
        const MgmtClass carrier =
            attribute.mgmt_class == MgmtClass::any ? MgmtClass::perf : attribute.mgmt_class;
        const Registry::Entry* entry = registry.find(carrier, attribute.id, attribute.dialect);
        CHECK((entry != nullptr && entry->record == &info<R>));
        CHECK(attribute.offset_in(carrier) + R::wire_size <= mad_size(attribute.dialect));
    };
    IbRecords::for_each(check);
    (opa::AllRecords{} + opa::SmaRecords{} + opa::PmaRecords{} + opa::PaRecords{}).for_each(check);
}

TEST_CASE("an attribute id means something only with its class and dialect") {
    const auto name = [](MgmtClass mgmt_class) {
        return registry.find(mgmt_class, 0x0011)->record->name;
    };
    CHECK(name(MgmtClass::subn) == "NodeInfo");
    CHECK(name(MgmtClass::subn_directed) == "NodeInfo");
    CHECK(name(MgmtClass::subn_adm) == "NodeRecord");
    CHECK(name(MgmtClass::perf) == "PortSamplesResult");
    CHECK(name(MgmtClass::dev_mgt) == "IOControllerProfile");
    CHECK(name(MgmtClass::cm) == "MRA");
    CHECK(name(MgmtClass::congestion) == "CongestionInfo");
    CHECK(registry.find(MgmtClass::baseboard, 0x0011) == nullptr);
    CHECK(registry.find(MgmtClass::subn_adm, 0x0011, Dialect::omni_path)->record->size == 116);

    MadBuffer<opa::NodeRecord> mad{Method::get_table, 1};
    CHECK(registry.find(*Mad::over(mad.bytes()))->record == &info<opa::NodeRecord>);
    mad.header().set(&MadHeader::class_version, 2);
    CHECK(registry.find(*Mad::over(mad.bytes())) == nullptr);
}
