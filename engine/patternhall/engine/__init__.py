"""Rules, deals, solvers and views. Nothing here does I/O, reads a clock or owns randomness."""
