"""Exact distributions, dice notation and opposed rolls."""
