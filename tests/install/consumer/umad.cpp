// Built and linked but never run, since it would look at real devices.
#include <ibwire/adapters/umad.hpp>

int main() { return ibwire::Umad::open() ? 0 : 1; }
