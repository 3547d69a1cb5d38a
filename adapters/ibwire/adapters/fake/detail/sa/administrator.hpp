// The SA: which shelf answers which request, and the form of the reply.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa.hpp>
#include <ibwire/adapters/fake/detail/sa/stock.hpp>
#include <ibwire/agent/answer.hpp>

namespace ibwire::fake::detail {

template <class Dialect>
std::span<const Stock> extra_stock(Dialect dialect) {
    return dialect == Dialect::omni_path ? omni_path::stock(opa::AllRecords{})
                                         : std::span<const Stock>{};
}

class Administrator {
public:
    /// Without `describes_fabric`, only added records tell of nodes, ports, links and paths.
    Administrator(Subnet& subnet, bool describes_fabric)
        : subnet_{subnet}, registrations_{Groups{subnet}, Services{subnet}, Subscriptions{subnet}} {
        for (const Stock& each : infiniband_stock) shelf_for(each, describes_fabric);
        const DialectSetting dialect = subnet.settings().dialect;
        if (dialect == Dialect::infiniband) return;
        for (const Stock& each : dialect.stock_function()(dialect))
            shelf_for(each, describes_fabric);
    }

    Subscriptions& subscriptions() { return registrations_.subscriptions; }

    const Groups& groups() const { return registrations_.groups; }

    /// Replaces the attribute's source.
    void serve(const AttributeInfo& about, Source source) {
        shelf_for({&about}).serve(about, std::move(source));
    }

    Result<> add(const AttributeInfo& about, ByteSpan record) {
        return shelf_for({&about}).add(registrations_, record);
    }

    /// Passes on what has happened in the subnet.
    void handle_events() {
        while (subnet_.has_events()) {
            for (const Event& event : subnet_.take_events()) {
                if (event.trap == trap::gid_out_of_service)
                    registrations_.groups.evict(event.gid.guid);
                subscriptions().report(event);
            }
        }
    }

    /// A new subnet manager knows nothing of what clients told the old one.
    void forget_clients() {
        registrations_.groups.dissolve_all();
        registrations_.services.clear();
        subscriptions().clear();
    }

    /// False is silence, which is how OpenSM meets most requests that it cannot serve.
    bool answer(const Delivery& request, Buffer& reply) {
        const Mad mad = request.mad;
        if (mad.header().get(&MadHeader::class_version) != mad.facts().version) {
            return write_unclaimed(reply, mad);
        }
        const u64 key = mad.sa()->get(&SaHeader::sm_key);
        if (key != 0 && key != subnet_.settings().sa_key) return false;
        if (mad.method() == Method::report_resp)
            subscriptions().acknowledge(request.sender, mad.tid());
        const auto found = shelves_.find(key_of(mad.dialect(), mad.attribute_id()));
        if (found == shelves_.end() || !found->second.hears(mad.method())) return false;

        Shelf& shelf = found->second;
        begin_reply(reply, mad);
        Search state{subnet_,
                     registrations_,
                     {padded(mad, shelf), request.sender, request.from},
                     *shelf.answer().record,
                     &shelf.about().query() == &shelf.answer(),
                     matcher_,
                     reply};
        Inquiry inquiry{state};
        search(shelf, inquiry);
        if (inquiry.is_settled()) refuse(reply, mad, inquiry.status());
        else finish(shelf, inquiry, reply);
        view<MadHeader>(reply)->set(&MadHeader::attribute_id, shelf.answer().attribute.id);
        return true;
    }

private:
    static constexpr u32 key_of(Dialect dialect, u16 id) {
        return u32{static_cast<u8>(dialect)} << 16 | id;
    }

    /// The first stock of an attribute stands.
    Shelf& shelf_for(const Stock& stock, bool describes_fabric = false) {
        const Attribute attribute = stock.about->attribute;
        return shelves_
            .try_emplace(key_of(attribute.dialect, attribute.id), stock, describes_fabric)
            .first->second;
    }

    /// A request that ends inside its record is taken to have zeros for the rest.
    Mad padded(Mad mad, const Shelf& shelf) {
        const std::size_t size = SaHeader::wire_size + shelf.about().query().record->size;
        if (mad.bytes().size() >= size) return mad;
        padded_.clear();
        append(padded_, mad.bytes(), size);
        return *Mad::over(padded_);
    }

    static void search(const Shelf& shelf, Inquiry& inquiry) {
        const Method method = inquiry.mad.method();
        if (method != Method::get && shelf.is_singular() && !shelf.about().has_mask()) {
            return inquiry.refuse(sa_status::invalid_request);
        }
        if (method == Method::get_multi && !shelf.about().takes(method)) {
            return inquiry.refuse(Status::unsupported_attribute);
        }
        shelf.search(inquiry);
        if (method == Method::get && inquiry.count() == 0) inquiry.refuse(sa_status::no_records);
    }

    /// OpenSM is careless with the attributes that all classes have: it leaves the offset zero for
    /// one that is read, and rounds it down for one that is set.
    static u16 attribute_offset(const Shelf& shelf, const Inquiry& inquiry) {
        const Search& state = search_of(inquiry);
        const bool is_common = !shelf.about().has_mask();
        if (inquiry.count() == 0 || (is_common && shelf.is_singular())) return 0;
        return static_cast<u16>((is_common ? state.layout.size : state.stride()) / 8);
    }

    /// OpenSM gives the request's RMPP header back too.
    static void refuse(Buffer& reply, Mad request, Status status) {
        write_echo(reply, request, status);
        const ByteSpan rmpp =
            request.bytes().first(RmppHeader::wire_size).subspan(MadHeader::wire_size);
        std::copy(rmpp.begin(), rmpp.end(), reply.data() + MadHeader::wire_size);
    }

    static void finish(Shelf& shelf, const Inquiry& inquiry, Buffer& reply) {
        if (!inquiry.is_trusted()) {
            shelf.hide_keys_in(MutableByteSpan{reply}.subspan(SaHeader::wire_size),
                               search_of(inquiry).stride());
        }
        const MutableView<SaHeader> header = *view<SaHeader>(reply);
        header.set(&SaHeader::attribute_offset, attribute_offset(shelf, inquiry));
        if (Mad::over(reply)->is_table()) finish_transfer(reply);
        else if (inquiry.mad.dialect() == Dialect::infiniband && reply.size() < ib_mad_size) {
            reply.resize(ib_mad_size);
        }
    }

    Subnet& subnet_;
    Registrations registrations_;
    std::map<u32, Shelf> shelves_;
    Matcher matcher_;
    Buffer padded_;
};

}  // namespace ibwire::fake::detail
