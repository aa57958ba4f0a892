"""What a connection does with each request that is not for a live room."""
