"""Rosters, tables and text from users' files."""
