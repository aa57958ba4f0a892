"""Plays Pattern King in the simulator. `catalogue.py` says what each name is for."""

NAME = "pattern-king"
MUST_BE_SEEN = ("move: restart", "reply to hint: ok")
MALFORMED = {"type": "place", "cell": 99}
LINE = [{"type": "place", "slot": 0, "cell": 0}]
_WEIGHTS = {
    "pick_goal": 10,
    "draw_goal": 10,
    "place": 20,
    "draw_tile": 4,
    "burn": 3,
    "restart": 0.6,
    "finish": 0.2,
}


def options(rng, mode):
    if mode != "duel":
        return {}
    seconds = rng.choice([None, None, 10, 10, 120])
    return {"center": rng.choice(["deck", "wild"]), "turn_seconds": seconds}


def aid(rng, view):
    return {"type": "par", "line": rng.random() < 0.5} if view["par_open"] else {"type": "hint"}


def choose(rng, view, actions):
    if view["phase"] == "full":
        return {"type": "restart" if rng.random() < 0.2 else "finish"}
    (kind,) = rng.choices(actions, [_WEIGHTS[kind] for kind in actions])
    action = {"type": kind}
    if kind == "place":
        action["cell"] = rng.choice([cell for cell, tile in enumerate(view["board"]) if not tile])
    if kind in ("pick_goal", "burn") or (kind == "place" and view["drawn"] is None):
        action["slot"] = rng.randrange(6)
    return action


def illegal(rng):
    return {"type": "pass"}
