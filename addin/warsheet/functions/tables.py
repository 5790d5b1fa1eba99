"""Worksheet functions: tables."""
