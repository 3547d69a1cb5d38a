// The compiled form of the mad headers.
#include <ibwire/mad/detail/mad.ipp>
