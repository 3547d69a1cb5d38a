// The compiled form of the capture headers.
