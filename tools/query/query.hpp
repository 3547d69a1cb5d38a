// The commands that send requests: `sa`, `mcast`, `get` and `counters`. Numbers stay text until
// they are parsed by the library's rules, under which a leading zero never means octal.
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
    bool opa = false;
    std::optional<unsigned> timeout_ms;
    std::optional<unsigned> retries;
    std::optional<unsigned> window;
    std::string sm_key = "0";
    std::string m_key = "0";
};

struct QueryOptions {
    LinkOptions link;
    bool json = false;
    bool csv = false;
    bool verbose = false;
    bool bytes = false;
    bool show_keys = false;
    std::vector<std::string> fields;  ///< The only ones to print.
};

struct SaOptions : QueryOptions {
    std::string record;
    std::vector<std::string> assignments;
    bool opa = false;
    std::optional<std::string> where = std::nullopt;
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
    std::vector<std::string> guids;
    std::vector<std::string> names;
    std::vector<std::string> ports;
    std::vector<std::string> blocks;
    std::vector<std::string> input_ports;
    std::vector<std::string> positions;
    std::vector<std::string> addresses;
    std::vector<std::string> lengths;
    std::vector<std::string> vls;
    std::vector<std::string> modifiers;
    std::optional<std::string> mgmt_class;
    std::optional<std::string> key;
};

struct CountersOptions : QueryOptions {
    bool errors = false;
    bool prometheus = false;
    bool clear = false;
    std::optional<double> every;  ///< In seconds.
    std::optional<unsigned> count;
    std::optional<std::string> node_name_map;
};

int run_sa(SaOptions options);
int run_mcast_list(const McastOptions& options);
int run_mcast_join(const McastOptions& options);
int run_mcast_leave(const McastOptions& options);
int run_get(const GetOptions& options);
int run_counters(const CountersOptions& options);

/// The names of the records that `command` takes, for completion.
std::vector<std::string> record_names_for(std::string_view command, bool opa);

/// The names of the fields of one of those. None if `record` names none.
std::vector<std::string> field_names_for(std::string_view command, bool opa,
                                         std::string_view record);

}  // namespace ibwire::tool
