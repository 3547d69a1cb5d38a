// The compiled form of the pipeline.
#include <ibwire/adapters/detail/pipeline.ipp>
