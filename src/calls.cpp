// The compiled form of the calls headers.
