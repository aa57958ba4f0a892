"""What a soak runs against: a server or cluster of its own, or someone else's."""
