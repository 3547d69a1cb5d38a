// The compiled form of print/.
#include <ibwire/print/detail/diff.ipp>
#include <ibwire/print/detail/message.ipp>
#include <ibwire/print/detail/record.ipp>
#include <ibwire/print/detail/table.ipp>
#include <ibwire/print/detail/time.ipp>
