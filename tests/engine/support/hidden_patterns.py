from patternhall.engine.hidden_patterns import find_matches
from patternhall.engine.hidden_patterns.board import SQUARES
from patternhall.engine.hidden_patterns.deal import TARGETS, deal_sheet
from patternhall.engine.match import seen_by
from patternhall.protocol.hidden_patterns import RunEvent, RunView, ShowEvent, ShowView

WIRE = {
    "show": (ShowView, ShowEvent),
    **dict.fromkeys(("practice", "daily", "race"), (RunView, RunEvent)),
}
OPTIONS = {}


def random_action(match, seat, rng):
    view, actions = match.view(seat, match.at_ms), match.prompt(seat)
    found = [find if isinstance(find, str) else find["square"] for find in view["found"]]
    hidden = [s for s in find_matches(view["board"], view["target"]) if s not in found]
    if "give_up" in actions and rng.random() < 0.005:
        return {"type": "give_up"}
    if "pass" in actions and rng.random() < 0.4:
        return {"type": "pass"}
    if "answer" not in actions or rng.random() < (0.1 if hidden else 0.7):
        return {"type": "end"}
    squares = hidden if hidden and rng.random() < 0.8 else [*SQUARES, *found * 20]
    return {"type": "answer", "square": rng.choice(squares)}


def change_secrets(game, viewer, rng):
    if game.mode.facts.mode == "show":
        return _change_later_rounds(game, rng), game.moves
    return _change_later_targets(game, rng), _change_rivals_answers(game, viewer, rng)


def _change_later_rounds(game, rng):
    view = game.last.view(None, 0)
    played = 0 if view["phase"] == "countdown" else view["round"]
    sheets = [
        _with_new_targets(sheet, played - TARGETS * index, rng)
        for index, sheet in enumerate(game.deal["sheets"])
    ]
    return {**game.deal, "sheets": sheets}


def _change_later_targets(game, rng):
    state = game.last.state
    reached = max(run.cleared + 1 for run in state.runs) if state.searching else 0
    return _with_new_targets(game.deal, reached, rng)


def _with_new_targets(sheet, keep, rng):
    other = deal_sheet(rng)
    if keep <= 0:
        return other
    return {"board": sheet["board"], "targets": sheet["targets"][:keep] + other["targets"][keep:]}


def _change_rivals_answers(game, viewer, rng):
    """Add wrong answers before what rivals do, and take away the misses that they made."""
    if len(game.setup.levels) == 1:
        return game.moves
    moves = []
    for move, (_, step) in zip(game.moves, game.history()[1:], strict=True):
        if move["type"] == "act" and move["seat"] != viewer:
            wrong = {**move, "action": {"type": "answer", "square": "H10"}}
            moves += [wrong] * rng.randrange(3)
            if seen_by(step.events, move["seat"])[0].get("penalty_ms"):
                continue
        moves.append(move)
    return moves
