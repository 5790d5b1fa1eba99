"""Rulebooks, descriptions of a side, and the modifier ledger."""
