// From a message's JSON object to its MAD.
#pragma once

#include <ibwire/capture/detail/json_envelope.hpp>
#include <ibwire/capture/field_options.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/fields/mad_names.hpp>
#include <ibwire/fields/modifier.hpp>
#include <ibwire/mad/buffer.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

#include <map>
#include <numeric>

namespace ibwire::detail {

class MessageEncoder {
public:
    explicit MessageEncoder(const FieldOptions& options)
        : known_{*options.known}, show_keys_{options.show_keys}, records_{options.show_keys} {}

    /// Its bytes last until the next call.
    Result<Message> encode(JsonValue object) {
        const auto top = Top::of(object, top_keys);
        if (!top) return top.error();
        if ((*top)["error"]) {
            return Error::malformed("this message was damaged, and cannot be made again; without "
                                    "its \"error\", what was read of it can");
        }
        const auto header = Header::of((*top)["header"], header_keys, true);
        if (!header) return inside("header", header.error());
        if (const Result<> done = common_header(*top, *header); !done) return done.error();
        if (const Result<> done = class_fields((*top)["header"]); !done)
            return inside("header", done.error());
        if (const Result<> done = payload(*top); !done) return done.error();
        if (const auto& consumer = (*top)["consumer"]) {
            if (const Result<> same = check_consumer(*consumer); !same)
                return inside("consumer", same.error());
        }
        return envelope(*top);
    }

private:
    using Type = JsonValue::Type;

    // Those from "frame" on follow from the others, or from the place in the capture.
    static constexpr std::string_view top_keys[] = {
        "time",          "source",     "destination", "class",    "method", "attribute",
        "header",        "records",    "data",        "consumer", "error",  "frame",
        "request_frame", "latency_ns", "retry_of",    "bytes"};
    static constexpr std::string_view header_keys[] = {
        "base_version", "class_version",     "status", "status_text", "tid",
        "attribute_id", "attribute_modifier"};

    using Top = JsonMembers<std::size(top_keys)>;
    using Header = JsonMembers<std::size(header_keys)>;

    Mad mad() const { return *Mad::over(bytes_); }

    /// A class, a method or an attribute may be a number too.
    static std::string word(JsonValue value) {
        return value.type() == Type::number ? to_hex(value.number()) : std::string{value.string()};
    }

    /// Of the attributes that have a name, the first that suits what else is given.
    Result<Attribute> attribute_named(const std::string& typed, MgmtClass carrier,
                                      std::optional<Dialect> dialect) {
        if (const auto id = parse_number<u16>(typed)) return Attribute{MgmtClass::any, *id};
        auto cached = attributes_.find(typed);
        if (cached == attributes_.end()) {
            auto found = find_attributes(typed, known_);
            if (!found) return found.error();
            constexpr std::size_t most_cached = 4096;
            if (attributes_.size() == most_cached) attributes_.clear();
            cached = attributes_.emplace(typed, *std::move(found)).first;
        }
        const MgmtClass own = is_smp(carrier) ? MgmtClass::subn : carrier;
        std::optional<Attribute> best;
        for (const auto& [attribute, name] : cached->second) {
            const bool suits = own == MgmtClass::any || attribute.mgmt_class == MgmtClass::any ||
                               attribute.mgmt_class == own;
            if (suits && (!best || (attribute.dialect == dialect && best->dialect != dialect)))
                best = attribute;
        }
        if (best) return *best;
        return Error::malformed(
            join(cached->second.front().name, " is not of class ", to_string(carrier)));
    }

    Result<> common_header(const Top& top, const Header& header) {
        u8 base = 0;
        u16 id = 0;
        if (Result<> read =
                all_of({header.read("base_version", base), header.read("attribute_id", id)});
            !read)
            return inside("header", read.error());
        const auto dialect = header["base_version"] ? std::optional{Dialect{base}} : std::nullopt;
        Result<MgmtClass> carrier =
            top["class"] ? parse_class(word(*top["class"])) : MgmtClass::any;
        if (!carrier) return carrier.error();
        Result<Attribute> attribute =
            top["attribute"] ? attribute_named(word(*top["attribute"]), *carrier, dialect)
                             : Attribute{MgmtClass::any, id};
        if (!attribute) return attribute.error();
        if (header["attribute_id"] && id != attribute->id) {
            return Error::malformed(join("the attribute is ", to_hex(attribute->id, 4),
                                         ", but header.attribute_id is ", to_hex(id, 4)));
        }
        if (!top["class"] && attribute->mgmt_class == MgmtClass::any)
            return Error::malformed(
                "give a \"class\", or an \"attribute\" that only one class has");
        if (!top["class"]) carrier = attribute->mgmt_class;
        attribute->dialect = dialect.value_or(attribute->dialect);
        const bool only_sends = class_info(*carrier).methods.has(Method::send);
        const Result<Method> method = top["method"] ? parse_method(word(*top["method"]))
                                      : only_sends  ? Method::send
                                                    : Method::get;
        if (!method) return method.error();
        bytes_.assign(ib_mad_size, {});
        write_headers(bytes_, *attribute, *carrier, *method, 0);
        if (!Mad::over(bytes_)) return Mad::parse(bytes_).error();
        const Result<> numbers = header_numbers(header);
        return numbers ? numbers : inside("header", numbers.error());
    }

    Result<> header_numbers(const Header& header) {
        const auto common = *view<MadHeader>(bytes_);
        u8 version = common.get(&MadHeader::class_version);
        u16 status = 0;
        u64 tid = 0;
        u32 modifier = 0;
        has_modifier_ = header["attribute_modifier"].has_value();
        const u16 status_width = mad().mgmt_class() == MgmtClass::subn_directed ? 15 : 16;
        Result<> read =
            all_of({header.read("class_version", version), header.read("tid", tid, Kind::hex),
                    header.read("status", status, Kind::number, status_width),
                    header.read("attribute_modifier", modifier)});
        common.set(&MadHeader::class_version, version);
        common.set(&MadHeader::status, Status{status});
        common.set(&MadHeader::tid, tid);
        common.set(&MadHeader::attribute_modifier, modifier);
        return read;
    }

    Result<> class_fields(const std::optional<JsonValue>& header) {
        static constexpr RecordInfo nothing{};
        has_mask_ = header && header->find(field_info(&SaHeader::component_mask).name);
        if (!header) return success();
        const RecordInfo* const layout = class_header(mad());
        const Result<u64> done =
            records_.write(*header, layout != nullptr ? *layout : nothing, bytes_, header_keys);
        return done ? success() : done.error();
    }

    Result<> payload(const Top& top) {
        const auto& records = top["records"];
        if (records && records->type() != Type::array)
            return inside("records", Error::malformed("expected an array"));
        const std::size_t count = records ? records->size() : 0;
        const AttributeInfo* const entry = Registry::payload_of(mad(), known_.find(mad()));
        if (count != 0 && top["data"])
            return Error::malformed("give \"records\" or \"data\", not both");
        if (count != 0 && entry == nullptr)
            return Error::malformed(
                "this attribute has no layout in this class and version: give its \"data\"");
        if (count > 1 && !mad().is_table() && !entry->repeats())
            return Error::malformed(
                "only a GetTableResp or a GetMultiResp of the SA holds several records");
        if (top["data"]) {
            const Result<> done = raw_data(*top["data"]);
            return done ? done : inside("data", done.error());
        }
        if (count == 0)
            return make_room(mad().headers_size() +
                             (entry != nullptr && !is_table() ? entry->record->size : 0));
        const Result<> done = mad().is_table() ? record_table(*records, count, *entry)
                                               : record_run(*records, count, *entry);
        return done ? done : inside("records", done.error());
    }

    bool is_table() const { return mad().is_table() && mad().status().is_ok(); }

    /// Gives the message its final size, which has at least `end` bytes.
    Result<> make_room(std::size_t end) {
        const bool infiniband = mad().dialect() == Dialect::infiniband;
        const bool has_rmpp = uses_rmpp(mad().mgmt_class());
        const std::size_t one =
            infiniband ? mad().headers_size() + mad().payload().size() : opa_mad_size;
        const std::size_t most = has_rmpp ? RmppLimits{}.memory : one;
        if (end > most)
            return Error::malformed(
                join("this class has room for ", most - mad().headers_size(), " bytes"));
        const bool transfer =
            is_table() || end > one || (mad().sa() && mad().method() == Method::get_multi);
        bytes_.resize(transfer || !infiniband ? end : ib_mad_size);
        if (!transfer) return success();
        const auto rmpp = *view<RmppHeader>(bytes_);
        rmpp.set(&RmppHeader::rmpp_version, u8{1});
        rmpp.set(&RmppHeader::rmpp_type, RmppType::data);
        rmpp.set(&RmppHeader::first, true);
        rmpp.set(&RmppHeader::last, true);
        rmpp.set(&RmppHeader::active, true);
        rmpp.set(&RmppHeader::segment_number, u32{1});
        rmpp.set(&RmppHeader::payload_length, static_cast<u32>(end - RmppHeader::wire_size));
        return success();
    }

    Result<> raw_data(JsonValue value) {
        if (value.type() != Type::string) return Error::malformed("expected a string");
        std::string_view digits = value.string();
        take_prefix(digits, "0x");
        const std::size_t start = mad().headers_size(), size = (digits.size() + 1) / 2;
        if (Result<> room = make_room(start + size); !room) return room;
        Result<> done = parse_field_bytes(facts::shape(Kind::bytes), digits,
                                          std::span{bytes_}.subspan(start, size));
        if (!done || show_keys_) return done;
        return refuse_keys(bytes_, [this](MutableByteSpan copy) { hide_keys(copy, known_); });
    }

    /// The header's AttributeOffset, unless that is missing or leaves too little room.
    Result<std::size_t> stride_for(std::size_t size) {
        const auto sa = *view<SaHeader>(bytes_);
        const std::size_t given = sa.get(&SaHeader::attribute_offset) * std::size_t{8};
        if (given >= size) return given;
        if (given == 0 && sa.try_set(&SaHeader::attribute_offset, table_stride(size) / 8))
            return table_stride(size);
        return Error::malformed(
            join("they have ", size, " bytes, which is more than header.attribute_offset allows"));
    }

    Result<> record_table(JsonValue records, std::size_t count, const AttributeInfo& entry) {
        std::size_t size = 0;
        for (const JsonValue record : records)
            size = std::max(size, records_.size_of(record, entry, mad().modifier()));
        const Result<std::size_t> stride = stride_for(size);
        if (!stride) return stride.error();
        return write_each(records, entry, std::vector(count, *stride));
    }

    /// One record, or as many as the modifier counts. A modifier that is not given is made to.
    Result<> record_run(JsonValue records, std::size_t count, const AttributeInfo& entry) {
        if (entry.repeats() && (!has_modifier_ || count > 1) && count <= 0xFF) {
            view<MadHeader>(bytes_)->set(
                &MadHeader::attribute_modifier,
                completed_modifier(entry, mad().modifier(), static_cast<u8>(count)));
        }
        const std::size_t counted = entry.count_in(mad().modifier());
        if (count > counted || (count < counted && mad().status().is_ok())) {
            return Error::malformed(
                join("there are ", count, ", but header.attribute_modifier counts ", counted));
        }
        std::vector<std::size_t> sizes;
        for (const JsonValue record : records)
            sizes.push_back(records_.size_of(record, entry, mad().modifier()));
        return write_each(records, entry, sizes);
    }

    Result<> write_each(JsonValue records, const AttributeInfo& entry,
                        const std::vector<std::size_t>& sizes) {
        std::size_t at = entry.attribute.offset_in(mad().mgmt_class());
        if (Result<> room = make_room(std::accumulate(sizes.begin(), sizes.end(), at)); !room)
            return room;
        std::size_t index = 0;
        for (const JsonValue record : records) {
            const std::size_t size = sizes[index];
            const Result<> done = one_record(record, entry, std::span{bytes_}.subspan(at, size));
            if (!done) return inside(join("[", index, "]"), done.error());
            at += size;
            ++index;
        }
        return success();
    }

    /// An SA request that gives no mask gets that of its record's fields.
    Result<> one_record(JsonValue record, const AttributeInfo& entry, MutableByteSpan bytes) {
        const auto sa =
            entry.has_mask() && !mad().is_response() ? view<SaHeader>(bytes_) : std::nullopt;
        const Result<u64> mask = sa && has_mask_
                                     ? records_.write_masked(record, *entry.record, bytes,
                                                             sa->get(&SaHeader::component_mask))
                                     : records_.write(record, *entry.record, bytes);
        if (!mask) return mask.error();
        if (sa && !has_mask_) sa->set(&SaHeader::component_mask, *mask);
        return success();
    }

    /// It is a second view of the private data, so a change to it must not be lost in silence.
    Result<> check_consumer(JsonValue object) const {
        static constexpr std::string_view own[] = {"protocol"};
        const auto named = object.find(own[0]);
        const Result<u64> protocol =
            named ? parse_code(names_of(CmProtocol{}), named->string()) : u64{0};
        if (!protocol) return inside(own[0], protocol.error());
        const Consumer found = consumer_of(mad(), static_cast<CmProtocol>(*protocol));
        bool same = !found.record && object.size() == 1;
        if (found.record) {
            std::vector<std::byte> copy{found.record->bytes().begin(), found.record->bytes().end()};
            const Result<u64> done = records_.write(object, found.record->layout(), copy, own);
            if (!done) return done.error();
            same = std::ranges::equal(copy, found.record->bytes());
        }
        if (same) return success();
        return Error::malformed(
            "it follows from the private data, which says otherwise: set that, and leave it out");
    }

    Result<Message> envelope(const Top& top) const {
        Message message;
        message.bytes = bytes_;
        if (top["time"]) {
            const Result<u64> time = json_time(*top["time"]);
            if (!time) return inside("time", time.error());
            message.time_ns = *time;
        }
        message.source.qp = message.destination.qp = is_smp(mad().mgmt_class()) ? 0 : 1;
        JsonAddresses addresses{mad().dialect() == Dialect::omni_path};
        if (const Result<> read = addresses.read(top["source"], message.source); !read)
            return inside("source", read.error());
        if (const Result<> read = addresses.read(top["destination"], message.destination); !read)
            return inside("destination", read.error());
        addresses.complete(message.source);
        addresses.complete(message.destination);
        return message;
    }

    const Registry& known_;
    bool show_keys_;
    RecordEncoder records_;
    std::map<std::string, std::vector<nvidia::NamedAttribute>> attributes_;
    std::vector<std::byte> bytes_;
    bool has_mask_ = false;
    bool has_modifier_ = false;
};

}  // namespace ibwire::detail
