// The compiled form of the calls headers.
#include <ibwire/client/calls/detail/answers.ipp>
#include <ibwire/client/calls/detail/change_port.ipp>
#include <ibwire/client/calls/detail/counters.ipp>
#include <ibwire/client/calls/detail/multicast.ipp>
#include <ibwire/client/calls/detail/notices.ipp>
#include <ibwire/client/calls/detail/opa_pa.ipp>
#include <ibwire/client/calls/detail/services.ipp>
#include <ibwire/client/calls/detail/untyped.ipp>
#include <ibwire/fabric/detail/counters.ipp>
#include <ibwire/ib/detail/counter_set.ipp>
