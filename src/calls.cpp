// The compiled form of the calls headers.
#include <ibwire/client/calls/detail/change_port.ipp>
#include <ibwire/client/calls/detail/multicast.ipp>
#include <ibwire/client/calls/detail/notices.ipp>
#include <ibwire/client/calls/detail/services.ipp>
