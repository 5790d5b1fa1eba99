"""Worksheet functions: checks."""
