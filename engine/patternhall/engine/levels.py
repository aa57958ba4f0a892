"""The AI's levels, which every game shares: a ladder of eight, three of which also have a name.

A seat keeps its level as it was asked for, so compare levels by `rung`.
"""

LADDER = ("1", "2", "3", "4", "5", "6", "7", "8")
"""Weakest first."""
NAMED = {"easy": "1", "normal": "4", "hard": "8"}
LEVELS = (*LADDER, *NAMED)


def rung(level: str) -> str:
    """A level's number on the ladder. A level that is not on the ladder keeps its name."""
    return NAMED.get(level, level)


def ai_name(level: str) -> str:
    """What people call the AI at this level."""
    return f"Level {level} AI" if level in LADDER else f"{level.capitalize()} AI"
