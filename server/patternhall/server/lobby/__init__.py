"""How players find a game: the list of public rooms, and quick match."""
