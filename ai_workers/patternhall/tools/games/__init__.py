"""All that the tools know of particular games: one `Kit` a game, listed in `catalogue`."""
