// The SA: which source answers which request, and the form of the reply.
#pragma once

#include <ibwire/adapters/fake/detail/sa/multicast.hpp>
#include <ibwire/adapters/fake/detail/sa/multipath.hpp>
#include <ibwire/adapters/fake/detail/sa/opa.hpp>
#include <ibwire/adapters/fake/detail/sa/services.hpp>
#include <ibwire/adapters/fake/detail/sa/subscriptions.hpp>
#include <ibwire/adapters/fake/detail/sa/topology_records.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

#include <set>
#include <unordered_map>

namespace ibwire::fake::detail {

class Administrator {
public:
    /// Without `describes_fabric`, only added records tell of nodes, ports, links and paths.
    Administrator(Subnet& subnet, bool describes_fabric)
        : subnet_{subnet}, groups_{subnet}, services_{subnet}, subscriptions_{subnet} {
        serve<ClassPortInfo>(class_port_info);
        serve<MCMemberRecord>([this](Inquiry& each) {
            each.refuse(MulticastRequest{each, groups_}.answer());
        }).takes_writes = true;
        serve<ServiceRecord>([this](Inquiry& each) { services_.answer(each); }).takes_writes = true;
        serve<InformInfo>([this](Inquiry& each) { subscriptions_.set(each); }).takes_writes = true;
        serve<InformInfoRecord>([this](Inquiry& each) { subscriptions_.list(each); });
        serve<MulticastForwardingTableRecord>({});
        const auto derive = [&](Source source) {
            return describes_fabric ? std::move(source) : Source{};
        };
        serve<PathRecord>(derive([this](Inquiry& each) { path_records(each, groups_); }));
        set_source(MultiPathRecord::attribute, info<PathRecord>, derive(multipath_records));
        serve<NodeRecord>(derive(node_records));
        serve<PortInfoRecord>(derive(port_info_records));
        serve<LinkRecord>(derive(link_records));
        serve<SwitchInfoRecord>(derive(switch_info_records));
        serve<SMInfoRecord>(derive(sm_info_records));
        serve<LinearForwardingTableRecord>(derive(forwarding_records));
        serve<GUIDInfoRecord>(derive(guid_info_records));
        serve<PKeyTableRecord>(derive(p_key_records));
        serve<SLtoVLMappingTableRecord>(derive(sl_to_vl_records));
        serve<VLArbitrationTableRecord>(derive(vl_arbitration_records));
        if (subnet.settings().dialect == Dialect::omni_path) {
            omni_path::for_each_source(describes_fabric,
                                       [this](const auto&... each) { set_source(each...); });
        }
    }

    Administrator(const Administrator&) = delete;
    Administrator& operator=(const Administrator&) = delete;

    Subscriptions& subscriptions() { return subscriptions_; }

    /// Replaces the attribute's source. Records that were added stay.
    void set_source(Attribute attribute, const RecordInfo& layout, Source source) {
        shelf_for(attribute, layout).source = std::move(source);
    }

    /// `record` is as long as `layout` says. One that is there already is not added again.
    Result<> add(Attribute attribute, const RecordInfo& layout, ByteSpan record) {
        if (attribute == MCMemberRecord::attribute) {
            if (groups_.adopt(*view<MCMemberRecord>(record))) return success();
            return Error::remote("no multicast LID is free", sa_status::no_resources);
        }
        if (attribute == ServiceRecord::attribute) {
            services_.adopt(*view<ServiceRecord>(record));
            return success();
        }
        Shelf& shelf = shelf_for(attribute, layout);
        if (shelf.layout->size != layout.size) {
            return Error::malformed("attribute " + to_hex(attribute.id, 4) + " is " +
                                    std::string{shelf.layout->name});
        }
        if (is_singular(attribute)) shelf = {&layout};
        const auto [place, is_new] =
            shelf.distinct.emplace(reinterpret_cast<const char*>(record.data()), record.size());
        if (is_new) shelf.added.push_back(std::as_bytes(std::span{*place}));
        return success();
    }

    /// Passes on what has happened in the subnet.
    void handle_events() {
        while (subnet_.has_events()) {
            for (const Event& event : subnet_.take_events()) {
                if (event.trap == trap::gid_out_of_service) groups_.evict(event.gid.guid);
                subscriptions_.report(event);
            }
        }
    }

    /// A new subnet manager knows nothing of what clients told the old one.
    void forget_clients() {
        groups_.dissolve_all();
        services_.clear();
        subscriptions_.clear();
    }

    /// False is silence, which is how OpenSM meets most requests that it cannot serve.
    bool answer(const Delivery& request, Buffer& reply) {
        const Mad mad = request.mad;
        if (mad.header().get(&MadHeader::class_version) !=
            class_version(MgmtClass::subn_adm, mad.dialect())) {
            return refuse_unclaimed(reply, mad);
        }
        const u64 key = mad.sa()->get(&SaHeader::sm_key);
        if (key != 0 && key != subnet_.settings().sa_key) return false;
        if (mad.method() == Method::report_resp) {
            subscriptions_.acknowledge(request.sender, mad.tid());
        }
        const auto found = shelves_.find(key_of(mad.dialect(), mad.attribute_id()));
        if (found == shelves_.end() || !takes(found->second, mad)) return false;

        const Shelf& shelf = found->second;
        echo(reply, mad, Status::success, SaHeader::wire_size);
        Search state{subnet_,
                     {padded(mad, *shelf.layout), request.sender, request.from},
                     *shelf.layout,
                     matcher_,
                     reply};
        Inquiry inquiry{state};
        search(shelf, inquiry);
        if (inquiry.is_settled()) refuse(reply, mad, inquiry.status());
        else finish(shelf, inquiry, reply);
        if (mad.carries(MultiPathRecord::attribute)) {
            view<MadHeader>(reply)->set(&MadHeader::attribute_id, PathRecord::attribute.id);
        }
        return true;
    }

private:
    /// All that the SA has of one attribute.
    struct Shelf {
        const RecordInfo* layout = nullptr;
        Source source = {};
        bool takes_writes = false;
        std::set<std::string> distinct = {};  // Of vectors, g++ 12 gives a false warning.
        std::vector<ByteSpan> added = {};     ///< Into `distinct`, in the order of their coming.
        std::vector<FieldInfo> secrets = {};
    };

    static constexpr u32 key_of(Dialect dialect, u16 id) {
        return u32{static_cast<u8>(dialect)} << 16 | id;
    }

    Shelf& shelf_for(Attribute attribute, const RecordInfo& layout) {
        Shelf& shelf = shelves_[key_of(attribute.dialect, attribute.id)];
        if (shelf.layout != nullptr) return shelf;
        shelf.layout = &layout;
        for_each_leaf(layout, [&](const FieldInfo& field) {
            if (field.secret) shelf.secrets.push_back(field);
        });
        return shelf;
    }

    template <AttributeRecord R>
    Shelf& serve(Source source) {
        set_source(R::attribute, info<R>, std::move(source));
        return shelf_for(R::attribute, info<R>);
    }

    static bool takes(const Shelf& shelf, Mad mad) {
        switch (mad.method()) {
        case Method::get:
        case Method::get_table:
        case Method::get_multi: return true;
        case Method::get_trace_table: return mad.attribute_id() == TraceRecord::attribute.id;
        case Method::set:
        case Method::delete_: return shelf.takes_writes;
        default: return false;
        }
    }

    /// A request that ends inside its record is taken to have zeros for the rest.
    Mad padded(Mad mad, const RecordInfo& layout) {
        const std::size_t size = SaHeader::wire_size + std::max(layout.size, PathRecord::wire_size);
        if (mad.bytes().size() >= size) return mad;
        padded_.assign(mad.bytes().begin(), mad.bytes().end());
        padded_.resize(size);
        return *Mad::over(padded_);
    }

    static void search(const Shelf& shelf, Inquiry& inquiry) {
        const Method method = inquiry.mad.method();
        if (inquiry.mad.attribute_id() == ClassPortInfo::attribute.id && method != Method::get) {
            return inquiry.refuse(sa_status::invalid_request);
        }
        if (method == Method::get_multi && !inquiry.mad.carries(MultiPathRecord::attribute)) {
            return inquiry.refuse(Status::unsupported_attribute);
        }
        if (shelf.source) shelf.source(inquiry);
        if (!shelf.added.empty()) search_added(shelf, inquiry);
        if (method == Method::get && inquiry.count() == 0) inquiry.refuse(sa_status::no_records);
    }

    static void search_added(const Shelf& shelf, Inquiry& inquiry) {
        const bool of_paths = inquiry.mad.carries(PathRecord::attribute);
        inquiry.match_only(of_paths ? stored_path_components(inquiry) : ~u64{0});
        // These two say what to read from a cable, which comes back in smaller parts.
        if (inquiry.mad.carries(opa::CableInfoRecord::attribute)) {
            inquiry.ignore(masks(&opa::CableInfoRecord::length, &opa::CableInfoRecord::address));
        }
        for (const ByteSpan record : shelf.added) {
            if (of_paths && inquiry.mad.method() == Method::get && inquiry.count() != 0) return;
            if (inquiry.matches(record)) inquiry.put(record);
        }
    }

    /// OpenSM leaves ClassPortInfo's zero, and rounds InformInfo's 36 bytes down.
    static u16 attribute_offset(const Inquiry& inquiry) {
        if (inquiry.count() == 0 || inquiry.mad.carries(ClassPortInfo::attribute)) return 0;
        const bool rounds_down = inquiry.mad.carries(InformInfo::attribute);
        return static_cast<u16>(
            (rounds_down ? InformInfo::wire_size : search_of(inquiry).stride()) / 8);
    }

    static void finish(const Shelf& shelf, const Inquiry& inquiry, Buffer& reply) {
        if (!inquiry.is_trusted()) {
            for (const FieldInfo& secret : shelf.secrets) {
                for (std::size_t at = SaHeader::wire_size; at < reply.size();
                     at += search_of(inquiry).stride()) {
                    const MutableByteSpan bytes = secret.slice(MutableByteSpan{reply}.subspan(at));
                    std::fill(bytes.begin(), bytes.end(), std::byte{});
                }
            }
        }
        const MutableView<SaHeader> header = *view<SaHeader>(reply);
        header.set(&SaHeader::sm_key, 0);
        header.set(&SaHeader::attribute_offset, attribute_offset(inquiry));
        if (Mad::over(reply)->is_table()) mark_as_transfer(reply);
        else if (inquiry.mad.dialect() == Dialect::infiniband && reply.size() < ib_mad_size) {
            reply.resize(ib_mad_size);
        }
    }

    /// Linux hands on a whole transfer under the RMPP header of its first segment.
    static void mark_as_transfer(Buffer& reply) {
        RmppSegments::Buffer buffer;
        const ByteSpan first = RmppSegments{*Mad::over(reply)}.write(1, buffer);
        std::copy_n(first.begin(), RmppHeader::wire_size, reply.begin());
    }

    Subnet& subnet_;
    Groups groups_;
    Services services_;
    Subscriptions subscriptions_;
    std::unordered_map<u32, Shelf> shelves_;
    Matcher matcher_;
    Buffer padded_;
};

}  // namespace ibwire::fake::detail
