"""`Action`, for code that needs no particular game."""

from patternhall.protocol.catalogue import Action

__all__ = ["Action"]
