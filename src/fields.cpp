// The compiled form of the fields headers.
