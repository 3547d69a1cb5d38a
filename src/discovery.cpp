// The compiled form of discovery, and of what prints its result.
#include <ibwire/fabric/detail/capture.ipp>
#include <ibwire/fabric/detail/compare.ipp>
#include <ibwire/fabric/detail/discover.ipp>
#include <ibwire/fabric/detail/print.ipp>
