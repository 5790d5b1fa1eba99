"""Worksheet functions: dice."""
