"""The arena: how much stronger one player is than another."""
