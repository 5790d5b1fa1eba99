"""Turning formulas into Python functions, and running them in order."""
