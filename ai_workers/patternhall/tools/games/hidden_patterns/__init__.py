"""Find Hidden Patterns for the tools."""
