// Lets std::format print identifiers, enumerations, errors and records. It needs g++ 13 or later.
#pragma once

#include <ibwire/format/printable.hpp>

#include <format>

template <ibwire::Printable T>
struct std::formatter<T, char> : ibwire::detail::FormatAsText<std::formatter<std::string_view>> {};
