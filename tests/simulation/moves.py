"""A cheap strategy for every mode, for simulated players and workers alike.

It is there to reach every rule quickly, not to win.
"""

from tests.simulation.checks.naive import matches_of


def choose(rng, game, view, actions):
    if game == "pattern-king":
        return _king(rng, view, actions)
    found = [find["square"] if isinstance(find, dict) else find for find in view["found"]]
    matches = matches_of(view["board"], view["target"])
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


def illegal(rng, game):
    """Well formed, and against the rules in any position."""
    if game == "pattern-king":
        return {"type": "pass"}
    return rng.choice([{"type": "answer", "square": "J3"}, {"type": "draw_tile"}])


_WEIGHTS = {
    "pick_goal": 10,
    "draw_goal": 10,
    "place": 20,
    "draw_tile": 4,
    "burn": 3,
    "restart": 0.6,
    "finish": 0.2,
}


def _king(rng, view, actions):
    if view["phase"] == "full":
        return {"type": "restart" if rng.random() < 0.2 else "finish"}
    (kind,) = rng.choices(actions, [_WEIGHTS[kind] for kind in actions])
    action = {"type": kind}
    if kind == "place":
        action["cell"] = rng.choice([cell for cell, tile in enumerate(view["board"]) if not tile])
    if kind in ("pick_goal", "burn") or (kind == "place" and view["drawn"] is None):
        action["slot"] = rng.randrange(6)
    return action
