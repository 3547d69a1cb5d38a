// The compiled form of the trace headers.
