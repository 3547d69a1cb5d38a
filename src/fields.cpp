// The compiled form of the registry and of fields/.
#include <ibwire/detail/dissection.ipp>
#include <ibwire/detail/registry.ipp>
#include <ibwire/fields/detail/catalogue.ipp>
#include <ibwire/fields/detail/keys.ipp>
#include <ibwire/fields/detail/lookup.ipp>
#include <ibwire/fields/detail/projection.ipp>
#include <ibwire/fields/detail/record_names.ipp>
#include <ibwire/fields/detail/secrets.ipp>
#include <ibwire/fields/detail/spelling.ipp>
#include <ibwire/fields/detail/values.ipp>
