#include <ibwire/registry.hpp>

#include <doctest/doctest.h>

using namespace ibwire;

namespace {

template <u16 Id, u8 Version = 0, u32 Oui = 0>
struct Probe : Layout<Probe<Id, Version, Oui>, 1> {
    static constexpr About about{"Probe"};
    static constexpr Attribute attribute{
        .mgmt_class = MgmtClass{0x32}, .id = Id, .version = Version, .oui = Oui};
    Field<u8, 0, 8> level{this, "level"};
};

template <AttributeRecord R>
const RecordInfo* found_by(const Registry& known) {
    const MadBuffer<R> mad{Method::get_resp, 1};
    const AttributeInfo* const entry = known.find(*Mad::over(mad.bytes()));
    return entry != nullptr ? entry->record : nullptr;
}

template <std::size_t... Ids>
constexpr Registry with_probes(std::index_sequence<Ids...> /*ids*/) {
    return registry.with<Probe<0x100 + Ids>...>().template with<Probe<0x200 + Ids>...>();
}

}  // namespace

TEST_CASE("an attribute is known by its class, version and OUI") {
    using Ours = Probe<0x10, 0, 0x001405>;
    using Theirs = Probe<0x10, 0, 0x0002C9>;
    using Newer = Probe<0x10, 2, 0x001405>;
    constexpr Registry known = registry.with<Ours, Theirs>();
    CHECK(found_by<Ours>(known) == &info<Ours>);
    CHECK(found_by<Theirs>(known) == &info<Theirs>);
    CHECK(found_by<Probe<0x10, 0, 0x00066A>>(known) == nullptr);
    CHECK(found_by<Newer>(known) == nullptr);
    CHECK(found_by<Newer>(known.with<Newer>()) == &info<Newer>);
    CHECK(known.with<Newer>().entries().size() == registry.entries().size() + 3);

    const MadBuffer<Theirs> mad{Method::get_resp, 1};
    CHECK(Mad::over(mad.bytes())->oui() == 0x0002C9);
    CHECK(!Mad::over(mad.bytes())->record<Ours>());
}

TEST_CASE("a layout that names no OUI serves every vendor") {
    CHECK(found_by<Probe<0x10, 0, 0x00066A>>(registry.with<Probe<0x10>>()) == &info<Probe<0x10>>);
}

TEST_CASE("a registry grows with its lists") {
    constexpr Registry known = with_probes(std::make_index_sequence<150>{});
    CHECK(known.entries().size() == registry.entries().size() + 300);
    CHECK(found_by<Probe<0x200 + 149>>(known) == &info<Probe<0x200 + 149>>);
    CHECK(found_by<PortInfo>(known) == &info<PortInfo>);
}

TEST_CASE("a layout says how it is asked for") {
    CHECK(attribute_info<NodeRecord>.read_method() == Method::get_table);
    CHECK(attribute_info<opa::FabricInfoRecord>.read_method() == Method::get);
    CHECK(attribute_info<TraceRecord>.read_method() == Method::get_trace_table);
    CHECK(attribute_info<TraceRecord>.query().record == &info<PathRecord>);
    CHECK(!attribute_info<SaNotice>.read_method());
    CHECK(info<PortCounters>.field_with(Role::port)->name == "port_select");
}
