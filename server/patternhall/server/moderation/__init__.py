"""Moderating. The host's admin commands and the moderators' requests share `powers`."""
