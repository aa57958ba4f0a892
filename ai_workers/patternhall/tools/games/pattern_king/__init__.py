"""Pattern King for the tools."""
