// The codec: layouts, views, MAD headers and every record.
// The registry, printing, captures, the client and the adapters are separate includes.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/ib/records.hpp>
#include <ibwire/mad/buffer.hpp>
#include <ibwire/mad/message.hpp>
#include <ibwire/opa/records.hpp>
