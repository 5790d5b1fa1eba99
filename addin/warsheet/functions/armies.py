"""Worksheet functions: armies."""
