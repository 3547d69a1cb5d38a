// The compiled form of the fabric headers.
#include <ibwire/adapters/detail/topology_file.ipp>
#include <ibwire/fabric/detail/builder.ipp>
#include <ibwire/fabric/detail/node_names.ipp>
#include <ibwire/fabric/detail/parse.ipp>
#include <ibwire/fabric/detail/topology.ipp>
