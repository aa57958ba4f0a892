"""What a player and an address may use, and whose work goes next when something is short."""
