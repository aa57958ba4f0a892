"""The arena: tournaments between AI levels, functions and programs, with no server."""
