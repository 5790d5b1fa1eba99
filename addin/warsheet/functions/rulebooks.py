"""Worksheet functions: rulebooks."""
