"""Worksheet functions: combats."""
