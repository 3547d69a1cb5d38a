// Lets {fmt} print identifiers, enumerations, errors and records.
#pragma once

#include <ibwire/format/printable.hpp>

#include <fmt/format.h>

template <ibwire::Printable T>
struct fmt::formatter<T, char> : ibwire::detail::FormatAsText<fmt::formatter<fmt::string_view>> {};
