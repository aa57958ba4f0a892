"""One question a module. Its `run` yields figures, and its keyword arguments are the flags."""
