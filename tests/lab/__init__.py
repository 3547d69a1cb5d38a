"""Harnesses that run programs on a real OpenSM or a real kernel, with no hardware."""
