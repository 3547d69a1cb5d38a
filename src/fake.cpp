// The compiled form of the fake headers.
#include <ibwire/adapters/fake/detail/fabric.ipp>
#include <ibwire/adapters/fake/detail/fake_sa.ipp>
#include <ibwire/adapters/fake/detail/inquiry.ipp>
#include <ibwire/adapters/fake/detail/ports.ipp>

template std::span<const ibwire::fake::detail::Stock> ibwire::fake::detail::extra_stock(Dialect);
template const ibwire::fake::detail::DialectAgent* ibwire::fake::detail::dialect_agent(Dialect);
