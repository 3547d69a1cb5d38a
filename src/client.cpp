// The compiled form of the client headers.
#include <ibwire/client/detail/addressing.ipp>
#include <ibwire/client/detail/client.ipp>
#include <ibwire/client/detail/faulty.ipp>
