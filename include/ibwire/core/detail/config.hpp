// The macros that ibwire's own headers use.
#pragma once

// A function that is slow to compile is declared in `room/name.hpp` and defined, once, in
// `room/detail/name.ipp`. The header includes that file, unless IBWIRE_COMPILED says that the
// program links with ibwire-compiled, whose sources in `src/` include it instead.
// Only there, where it is compiled once, is all that a hot loop calls inlined into it.
#ifdef IBWIRE_COMPILED
#define IBWIRE_INLINE
#define IBWIRE_HOT_LOOP [[gnu::flatten]]
#else
#define IBWIRE_INLINE inline
#define IBWIRE_HOT_LOOP
#endif

// Lets clang warn where a result outlives the argument that it refers to.
#if __has_cpp_attribute(clang::lifetimebound)
#define IBWIRE_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define IBWIRE_LIFETIMEBOUND
#endif
