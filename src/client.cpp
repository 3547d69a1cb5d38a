// The compiled form of the client and agent headers.
#include <ibwire/agent/detail/answer.ipp>
#include <ibwire/client/detail/addressing.ipp>
#include <ibwire/client/detail/client.ipp>
#include <ibwire/client/detail/faulty.ipp>
#include <ibwire/client/detail/incoming.ipp>
