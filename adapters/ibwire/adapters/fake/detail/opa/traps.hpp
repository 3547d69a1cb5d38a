// The traps that nodes raise, as Omni-Path lays them out.
#pragma once

#include <ibwire/adapters/fake/detail/opa/state.hpp>
#include <ibwire/ib/notice.hpp>

namespace ibwire::fake::detail::omni_path {

inline void translate_details(View<Notice> notice, MutableByteSpan details) {
    const ByteSpan given = notice.get(&Notice::data_details);
    const u16 number = notice.get(&Notice::trap_number);
    if (number == trap::link_state_changed) {
        const Lid lid = view<LinkStateTrap>(given)->get(&LinkStateTrap::lid_addr);
        view<opa::LinkStateTrap>(details)->set(&opa::LinkStateTrap::lid_addr, opa::Lid{lid});
    } else if (number == trap::local_changes) {
        using T = opa::LocalChangesTrap;
        const View<LocalChangesTrap> same = *view<LocalChangesTrap>(given);
        const MutableView<T> own = *view<T>(details);
        own.set(&T::lid_addr, opa::Lid{same.get(&LocalChangesTrap::lid_addr)});
        own.set(&T::capability_mask, capabilities(same.get(&LocalChangesTrap::capability_mask)));
        own.set(&T::capability_mask3, further_capabilities);
    } else if (number == trap::bad_m_key) {
        using T = opa::BadMKeyTrap;
        const View<BadMKeyTrap> same = *view<BadMKeyTrap>(given);
        const MutableView<T> own = *view<T>(details);
        own.set(&T::lid_addr, opa::Lid{same.get(&BadMKeyTrap::lid_addr)});
        own.copy(&T::method, same, &BadMKeyTrap::method);
        own.copy(&T::attribute_id, same, &BadMKeyTrap::attribute_id);
        own.copy(&T::attribute_modifier, same, &BadMKeyTrap::attribute_modifier);
        own.copy(&T::m_key, same, &BadMKeyTrap::m_key);
    }
}

/// Both dialects' SMPs start alike, up to the end of the M_Key.
inline void translate_trap(Mad trap, Buffer& translated) {
    using N = opa::Notice;
    const View<Notice> same = *view<Notice>(trap.payload());
    Value<N> notice;
    notice.copy(&N::is_generic, same, &Notice::is_generic)
        .copy(&N::type, same, &Notice::type)
        .copy(&N::producer_type, same, &Notice::producer_type)
        .set(&N::trap_number, same.get(&Notice::trap_number))
        .set(&N::issuer_lid, opa::Lid{same.get(&Notice::issuer_lid)});
    translate_details(same, notice.get(&N::data_details));
    translated.clear();
    append(translated, trap.bytes(), opa::SmpHeader::wire_size);
    append(translated, notice.bytes(), N::wire_size);
    const MutableView<MadHeader> header = *view<MadHeader>(translated);
    header.set(&MadHeader::base_version, static_cast<u8>(Dialect::omni_path));
    header.set(&MadHeader::class_version, smp_version);
}

}  // namespace ibwire::fake::detail::omni_path
