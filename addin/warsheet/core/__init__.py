"""Errors, limits, and how typed words and numbers are read."""
