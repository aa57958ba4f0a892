"""Plays Hidden Patterns in the simulator. `catalogue.py` says what each name is for."""

from patternhall.tools.harness.naive import arrow_matches

NAME = "hidden-patterns"
MUST_BE_SEEN = ("move: give_up",)
MALFORMED = {"type": "answer"}


def options(rng, mode):
    return {}


def aid(rng, view):
    return None


def choose(rng, view, actions):
    found = [find["square"] if isinstance(find, dict) else find for find in view["found"]]
    matches = arrow_matches(view["board"], view["target"])
    hidden = [square for square in matches if square not in found]
    luck = rng.random()
    if luck < 0.01 and "give_up" in actions:
        return {"type": "give_up"}
    if not hidden or luck < 0.04:
        return {"type": "end"}
    if "answer" not in actions or ("pass" in actions and luck > 0.2):
        return {"type": "pass"}
    square = rng.choice([*found, "A1", " h 10"]) if luck < 0.1 else rng.choice(hidden)
    return {"type": "answer", "square": square}


def illegal(rng):
    return rng.choice([{"type": "answer", "square": "J3"}, {"type": "draw_tile"}])
