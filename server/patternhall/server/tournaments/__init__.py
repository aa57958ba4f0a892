"""Tournaments. `state`, `changes`, `progress`, `swiss`, `round_robin` and `standings` do no I/O."""
