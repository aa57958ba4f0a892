"""How players find a game: public rooms, quick match, challenges and who is online."""
