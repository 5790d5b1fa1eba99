"""The warsheet command: one thin module for each command."""
