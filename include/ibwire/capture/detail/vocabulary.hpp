// What a name means in a message: one of its own facts, or fields of its header and its records.
#pragma once

#include <ibwire/capture/detail/facts.hpp>
#include <ibwire/capture/detail/foreign_names.hpp>
#include <ibwire/capture/field_options.hpp>
#include <ibwire/fields/detail/field_paths.hpp>
#include <ibwire/ib/private_data.hpp>

namespace ibwire::detail {

struct NameMeaning {
    const Fact* fact = nullptr;
    FoundPaths in_headers = {};
    FoundPaths in_records = {};
    FoundPaths in_consumers = {};  ///< In what the protocol above CM says.
};

class Vocabulary {
public:
    using Layouts = std::vector<const RecordInfo*>;

    explicit Vocabulary(const FieldOptions& options) : has_names_{options.names != nullptr} {
        for (const Registry::Entry& form : options.known->payloads()) add(records_, form.record);
        for (const ClassRow& row : class_rows) add(headers_, row.facts.header);
        const auto consume = [this]<class R>(std::type_identity<R>) { add(consumers_, &info<R>); };
        PrivateDataRecords::for_each(consume);
        PrivateDataVariants::for_each(consume);
    }

    /// Each layout that a message's records may have, once.
    const Layouts& records() const { return records_; }

    /// A fact wins over a record's field, unless `records.` or the record's name comes first.
    Result<NameMeaning> find(std::string_view typed) {
        if (!std::ranges::all_of(typed, is_name_character)) return unknown(typed);
        const std::string_view first = typed.substr(0, typed.find('.'));
        const std::string_view rest = typed.substr(std::min(first.size() + 1, typed.size()));
        NameMeaning meaning{fact_named(typed)};
        if (meaning.fact != nullptr) {
            if (has_names_ || meaning.fact->sort != Fact::Sort::node_name) return meaning;
            return Error::malformed(
                join(typed, " needs the names of the nodes, as --names gives them"));
        }
        meaning.in_headers = search(headers_, same_name(first, "header") ? rest : typed);
        meaning.in_consumers = search(consumers_, same_name(first, "consumer") ? rest : typed);
        Layouts named;
        for (const RecordInfo* layout : records_) {
            if (layout->name == first || same_name(first, "records")) named.push_back(layout);
        }
        meaning.in_records = named.empty() ? search(records_, typed) : search(named, rest);
        if (meaning.in_headers.empty() && meaning.in_records.empty() &&
            meaning.in_consumers.empty())
            return unknown(typed);
        return meaning;
    }

    static const Fact* fact_named(std::string_view typed) {
        if (typed.find_first_of("[]") != std::string_view::npos) return nullptr;
        const std::string word = folded(typed);
        for (const Fact& fact : facts::all) {
            if (folded(fact.path) == word || folded(short_name(fact)) == word) return &fact;
        }
        return nullptr;
    }

private:
    static std::string_view short_name(const Fact& fact) {
        std::string_view name = fact.path;
        if (!take_prefix(name, "header.")) take_prefix(name, "consumer.");
        return name;
    }

    static void add(Layouts& layouts, const RecordInfo* layout) {
        if (layout != nullptr && std::ranges::count(layouts, layout) == 0)
            layouts.push_back(layout);
    }

    FoundPaths search(const Layouts& layouts, std::string_view name) {
        FoundPaths found;
        for (const RecordInfo* layout : layouts) {
            std::vector<FieldPath> paths = finder_.find(*layout, name);
            if (!paths.empty()) found.emplace_back(layout, std::move(paths));
        }
        return found;
    }

    static Error no_field(std::string_view typed, std::string_view meant) {
        return Error::malformed(join("no message has a field ", in_quotes(typed), ": ",
                                     meant.empty()
                                         ? "`ibwire layout RECORD` lists a record's fields"
                                         : join("did you mean ", meant, "?")));
    }

    Error unknown(std::string_view typed) {
        if (const std::string_view meant = own_name_for(typed); !meant.empty())
            return no_field(typed, meant);
        const std::string_view last = typed.substr(typed.rfind('.') + 1);
        const std::string_view own = last.substr(0, last.find('['));
        std::size_t layouts = 0;
        for (const Layouts* each : {&headers_, &records_, &consumers_})
            layouts += search(*each, own).size();
        std::vector<std::string> names;
        for (const Fact& fact : facts::all) names.emplace_back(short_name(fact));
        const std::string* near = own != typed ? nearest_name(typed, names) : nullptr;
        if (near == nullptr) {
            for (std::string& name : finder_.names()) names.push_back(std::move(name));
            near = nearest_name(own, names);
        }
        if (layouts != 0 && own != last)
            return Error::malformed(join("no array has the entry ", in_quotes(typed)));
        return no_field(typed, near != nullptr ? *near : "");
    }

    bool has_names_;
    Layouts headers_, records_, consumers_;
    PathFinder finder_;
};

/// What a message's class adds to the common header.
inline std::optional<RecordView> class_header_of(const Dissection& seen) {
    const RecordInfo* const layout = seen.mad() ? class_header(*seen.mad()) : nullptr;
    return layout != nullptr ? RecordView::over(*layout, seen.mad()->bytes()) : std::nullopt;
}

}  // namespace ibwire::detail
