"""The ways in which a game comes about besides a private `create`, each with its own checks."""
