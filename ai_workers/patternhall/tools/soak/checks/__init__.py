"""The checks on a finished game, one kind a module. `judge` runs them all."""
