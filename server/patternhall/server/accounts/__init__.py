"""A player's account: who a connection is, and the ways back when a token is lost."""
