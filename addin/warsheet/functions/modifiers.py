"""Worksheet functions: modifiers."""
