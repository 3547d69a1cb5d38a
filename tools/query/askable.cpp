#include "query/askable.hpp"

namespace ibwire::tool {
namespace {

std::vector<Registry::Entry> entries_where(auto wanted) {
    std::vector<Registry::Entry> found;
    for (const Registry::Entry& entry : registry.entries()) {
        if (wanted(entry.attribute)) found.push_back(entry);
    }
    return found;
}

}  // namespace

std::vector<Registry::Entry> sa_records(Dialect dialect) {
    return entries_where([dialect](Attribute each) {
        if (each == PathRecord::attribute || each == ServiceRecord::attribute ||
            each == MCMemberRecord::attribute)
            return true;
        // One is only ever reported, and the other only ever sent.
        if (each == SaNotice::attribute || each == MultiPathRecord::attribute) return false;
        return each.dialect == dialect &&
               (each.mgmt_class == MgmtClass::subn_adm || each.id == ClassPortInfo::attribute.id);
    });
}

std::vector<Registry::Entry> node_attributes() {
    return entries_where([](Attribute each) {
        return each.mgmt_class == MgmtClass::subn || each.mgmt_class == MgmtClass::perf ||
               each == ClassPortInfo::attribute;
    });
}

}  // namespace ibwire::tool
