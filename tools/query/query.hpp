// The commands that send requests: `sa`, `mcast` and `get`. Numbers stay text until they are
// parsed by the library's rules, under which a leading zero never means octal.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ibwire::tool {

/// Where requests go, and how patiently.
struct LinkOptions {
    std::string device;
    std::optional<unsigned> port;
    std::optional<std::string> fake;
    std::string node;  ///< Empty for the fabric's home.
    std::optional<std::string> replay;
    std::optional<std::string> record;
    bool force = false;
    std::optional<unsigned> timeout_ms;
    std::optional<unsigned> retries;
    std::optional<unsigned> window;
    std::string sm_key = "0";
    std::string m_key = "0";
};

struct QueryOptions {
    LinkOptions link;
    bool json = false;
    bool verbose = false;
    bool show_keys = false;
    std::vector<std::string> fields;  ///< The only ones to print.
};

struct SaOptions : QueryOptions {
    std::string record;
    std::vector<std::string> assignments;
    bool opa = false;
};

struct McastOptions : QueryOptions {
    std::string mgid;
    std::vector<std::string> assignments;
    bool no_create = false;
};

struct GetOptions : QueryOptions {
    std::string attribute;
    std::vector<std::string> lids;
    std::vector<std::string> routes;
    std::vector<std::string> ports;
    std::vector<std::string> modifiers;
};

int run_sa(SaOptions options);
int run_mcast_list(const McastOptions& options);
int run_mcast_join(const McastOptions& options);
int run_mcast_leave(const McastOptions& options);
int run_get(const GetOptions& options);

}  // namespace ibwire::tool
