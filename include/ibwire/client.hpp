// The client, and every call that it can make.
#pragma once

#include <ibwire/client/client.hpp>
#include <ibwire/client/multicast.hpp>
#include <ibwire/client/notices.hpp>
#include <ibwire/client/opa_queries.hpp>
#include <ibwire/client/paths.hpp>
#include <ibwire/client/perf.hpp>
#include <ibwire/client/sa.hpp>
#include <ibwire/client/services.hpp>
#include <ibwire/client/smp.hpp>
#include <ibwire/ibwire.hpp>
