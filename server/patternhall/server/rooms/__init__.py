"""A room: its log, the state that follows from it, and the one path by which it changes."""
