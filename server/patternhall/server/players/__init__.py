"""Players as others see them: their names, and notices about them."""
