// The compiled form of the print headers.
