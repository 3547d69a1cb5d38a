// The compiled form of the trace headers.
#include <ibwire/adapters/trace/detail/replay.ipp>
#include <ibwire/adapters/trace/detail/writer.ipp>
