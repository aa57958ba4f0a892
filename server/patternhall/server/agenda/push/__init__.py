"""Web Push, which tells a player who has no page in view that something waits for them."""
