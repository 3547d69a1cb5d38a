// The compiled form of the capture headers.
#include <ibwire/adapters/detail/chunked_file.ipp>
#include <ibwire/capture/detail/consumer.ipp>
#include <ibwire/capture/detail/reader.ipp>
#include <ibwire/capture/detail/transactions.ipp>
#include <ibwire/mad/detail/rmpp_reassembler.ipp>
#include <ibwire/paste/detail/reader.ipp>
