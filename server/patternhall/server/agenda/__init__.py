"""The agenda, which tells each player what waits for them."""
