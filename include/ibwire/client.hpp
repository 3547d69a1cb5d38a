// The client, and every call that it can make.
#pragma once

#include <ibwire/client/addressing.hpp>
#include <ibwire/client/calls/change_port.hpp>
#include <ibwire/client/calls/counters.hpp>
#include <ibwire/client/calls/gsi.hpp>
#include <ibwire/client/calls/multicast.hpp>
#include <ibwire/client/calls/notices.hpp>
#include <ibwire/client/calls/perf.hpp>
#include <ibwire/client/calls/sa.hpp>
#include <ibwire/client/calls/services.hpp>
#include <ibwire/client/calls/smp.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/client/opa_queries.hpp>
#include <ibwire/client/paths.hpp>
#include <ibwire/ibwire.hpp>
