// The options of `decode` and `stats`, as typed.
#pragma once

#include <string>
#include <vector>

namespace ibwire::tool {

struct FilterOptions {
    std::vector<std::string> classes, methods, attributes, lids, tids;
    bool errors = false;
};

struct DecodeOptions {
    std::string file;
    FilterOptions filter;
    std::string as;
    bool verbose = false;
    bool json = false;
    bool show_keys = false;
};

int decode(const DecodeOptions& options);
int decode_records(const DecodeOptions& options);
int stats(const DecodeOptions& options);

}  // namespace ibwire::tool
