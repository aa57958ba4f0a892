"""Games that are over: records, replays, reviews and rankings."""
