// Recording what a transport carries as a pcapng capture, and answering from any capture.
#pragma once

#include <ibwire/adapters/trace/recorder.hpp>
#include <ibwire/adapters/trace/replay.hpp>
