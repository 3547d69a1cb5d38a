// The options of `decode` and `stats`, as typed.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ibwire::tool {

struct FilterOptions {
    std::vector<std::string> classes, methods, attributes, lids, tids, frames, nodes;
    std::vector<std::string> conditions;
    std::optional<std::string> since, until;
    bool errors = false;
    bool unanswered = false;
};

struct DecodeOptions {
    std::vector<std::string> files;
    FilterOptions filter;
    std::vector<std::string> names;
    std::vector<std::string> fields;
    std::optional<std::string> write;
    std::string as;
    unsigned threads = 0;  // As many as help.
    bool verbose = false;
    bool json = false;
    bool csv = false;
    bool bytes = false;
    bool show_keys = false;
    bool force = false;
};

int decode(const DecodeOptions& options);
int decode_records(const DecodeOptions& options);
int stats(const DecodeOptions& options);

}  // namespace ibwire::tool
