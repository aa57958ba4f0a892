"""Database drivers, on threads of their own."""
