// The compiled form of the umad headers.
#include <ibwire/adapters/umad/detail/choice.ipp>
#include <ibwire/adapters/umad/detail/devices.ipp>
#include <ibwire/adapters/umad/detail/umad.ipp>
