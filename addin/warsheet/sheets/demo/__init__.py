"""The tour of every function, which also checks a user's set-up."""
