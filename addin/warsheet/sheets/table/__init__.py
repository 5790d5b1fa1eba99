"""The worksheet for a player's own combat results table."""
