// The compiled form of the fake headers.
#include <ibwire/adapters/fake/detail/fabric.ipp>
#include <ibwire/adapters/fake/detail/fake_sa.ipp>
#include <ibwire/adapters/fake/detail/inquiry.ipp>
