// The compiled form of the pipeline.
#include <ibwire/adapters/detail/pipeline.ipp>
#include <ibwire/adapters/detail/table_threads.ipp>
