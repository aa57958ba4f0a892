"""The HTTP routes of the main port, a file each. `routes.py`, one level up, lists them."""
