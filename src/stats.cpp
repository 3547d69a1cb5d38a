// The compiled form of the statistics headers.
#include <ibwire/print/detail/statistics.ipp>
#include <ibwire/print/detail/statistics_json.ipp>
#include <ibwire/stats/detail/connections.ipp>
#include <ibwire/stats/detail/findings.ipp>
