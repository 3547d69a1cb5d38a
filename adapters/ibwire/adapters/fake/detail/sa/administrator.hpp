// The SA: which shelf answers which request, and the form of the reply.
#pragma once

#include <ibwire/adapters/fake/detail/sa/manners.hpp>
#include <ibwire/adapters/fake/detail/sa/opa.hpp>
#include <ibwire/adapters/fake/detail/sa/stock.hpp>
#include <ibwire/agent/answer.hpp>

namespace ibwire::fake::detail {

template <class Dialect>
std::span<const Stock> extra_stock(Dialect dialect) {
    return dialect == Dialect::omni_path ? omni_path::stock<Dialect>() : std::span<const Stock>{};
}

class Administrator {
public:
    /// Without `describes_fabric`, only added records tell of nodes, ports, links and paths.
    Administrator(Subnet& subnet, bool describes_fabric)
        : subnet_{subnet}, registrations_{Groups{subnet}, Services{subnet}, Subscriptions{subnet}} {
        const DialectSetting dialect = subnet.settings().dialect;
        for (const Stock& each :
             subnet_.is_omni_path() ? dialect.stock_function()(dialect) : infiniband_stock)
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
            const std::vector<Event> events = subnet_.take_events();
            if (std::ranges::any_of(events, [](const Event& each) { return each.port != nullptr; }))
                registrations_.groups.forget_links();
            for (const Event& event : events) {
                if (event.trap == trap::gid_out_of_service) evict(*event.port);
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

    /// False is silence.
    bool answer(const Delivery& request, Buffer& reply) {
        return subnet_.is_omni_path() ? answer_as_opa_fm(request, reply)
                                      : answer_as_opensm(request, reply);
    }

private:
    /// What a search came to. Its records are in the reply.
    struct Outcome {
        Status status;
        std::size_t count;
    };

    void evict(const NodePort& port) {
        registrations_.groups.evict(port.guid);
        if (!subnet_.is_omni_path()) return;
        subnet_.take_events();  // opa-fm does not tell of a group that ends this way.
        subscriptions().evict(port);
    }

    /// OpenSM meets most requests that it cannot serve with silence.
    bool answer_as_opensm(const Delivery& request, Buffer& reply) {
        const Mad mad = request.mad;
        if (!has_usual_version(mad)) return write_unclaimed(reply, mad);
        const u64 key = mad.sa()->get(&SaHeader::sm_key);
        if (key != 0 && key != subnet_.settings().sa_key) return false;
        if (mad.method() == Method::report_resp)
            subscriptions().acknowledge(request.sender, mad.tid());
        Shelf* const shelf = find(mad.dialect(), mad.attribute_id());
        if (shelf == nullptr || !shelf->hears(mad.method())) return false;

        Outcome outcome{opensm::objection(*shelf, mad), 0};
        if (outcome.status.is_ok()) outcome = search(*shelf, request, reply);
        if (outcome.status.is_ok()) finish(reply, opensm::attribute_offset(*shelf, outcome.count));
        else opensm::refuse(reply, mad, outcome.status);
        view<MadHeader>(reply)->set(&MadHeader::attribute_id, shelf->answer().attribute.id);
        return true;
    }

    /// opa-fm says why it refuses, in a reply of the kind that was asked for.
    bool answer_as_opa_fm(const Delivery& request, Buffer& reply) {
        const Mad mad = request.mad;
        if (mad.method() == Method::report_resp)
            subscriptions().acknowledge(request.sender, mad.tid());
        if (!opa_fm::claims(mad)) return write_unclaimed(reply, mad);
        if (opa_fm::drops(subnet_, request)) return false;

        Shelf* const own = find(mad.dialect(), mad.attribute_id());
        Shelf* const shelf =
            own != nullptr ? own : find(opa_fm::other(mad.dialect()), mad.attribute_id());
        Status status = opa_fm::objection(shelf, mad);
        if (status.is_ok()) status = search(*shelf, request, reply).status;
        if (!status.is_ok()) begin_reply(reply, mad, status);
        const bool has_offset = own != nullptr && (status.is_ok() || Mad::over(reply)->is_table());
        finish(reply, has_offset ? table_stride(own->answer().record->size) / 8 : 0);
        return true;
    }

    Shelf* find(Dialect dialect, u16 id) {
        const auto found = shelves_.find(key_of(dialect, id));
        return found != shelves_.end() ? &found->second : nullptr;
    }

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

    Outcome search(Shelf& shelf, const Delivery& request, Buffer& reply) {
        begin_reply(reply, request.mad);
        Search state{subnet_,
                     registrations_,
                     {padded(request.mad, shelf), request.sender, request.from},
                     *shelf.answer().record,
                     &shelf.about().query() == &shelf.answer(),
                     matcher_,
                     reply};
        Inquiry inquiry{state};
        shelf.search(inquiry);
        if (request.mad.method() == Method::get && inquiry.count() == 0)
            inquiry.refuse(sa_status::no_records);
        if (!inquiry.is_trusted() && !inquiry.is_settled())
            shelf.hide_keys_in(MutableByteSpan{reply}.subspan(SaHeader::wire_size), state.stride());
        return {inquiry.status(), inquiry.count()};
    }

    static void finish(Buffer& reply, std::size_t attribute_offset) {
        view<SaHeader>(reply)->set(&SaHeader::attribute_offset, static_cast<u16>(attribute_offset));
        const Mad mad = *Mad::over(reply);
        if (mad.is_table()) finish_transfer(reply);
        else if (mad.dialect() == Dialect::infiniband && reply.size() < ib_mad_size)
            reply.resize(ib_mad_size);
    }

    Subnet& subnet_;
    Registrations registrations_;
    std::map<u32, Shelf> shelves_;
    Matcher matcher_;
    Buffer padded_;
};

}  // namespace ibwire::fake::detail
