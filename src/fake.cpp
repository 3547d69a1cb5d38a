// The compiled form of the fake headers.
