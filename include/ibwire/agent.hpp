// The client with all its calls, and answering other ports' requests.
#pragma once

#include <ibwire/agent/serve.hpp>
#include <ibwire/client.hpp>
