// The compiled form of the JSON reader.
#include <ibwire/capture/detail/json_reader.ipp>
