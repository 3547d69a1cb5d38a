// The compiled form of the client headers.
