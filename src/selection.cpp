// The compiled form of conditions, columns, names and cutting.
#include <ibwire/adapters/detail/names_file.ipp>
#include <ibwire/capture/detail/condition.ipp>
#include <ibwire/capture/detail/cut.ipp>
#include <ibwire/fabric/detail/directory.ipp>
#include <ibwire/fields/detail/condition.ipp>
#include <ibwire/fields/detail/mad_names.ipp>
#include <ibwire/print/detail/columns.ipp>
#include <ibwire/print/detail/csv.ipp>
#include <ibwire/print/detail/node_labels.ipp>
