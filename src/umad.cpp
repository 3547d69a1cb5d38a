// The compiled form of the umad headers.
