"""The legal actions of each mode, and sampling the cards that a view hides."""

from collections import Counter
from random import Random

from patternhall.engine.lookahead import Lookahead, Sample, Seen
from patternhall.engine.pattern_king.board import CELLS, CENTRE, find_goal
from patternhall.engine.pattern_king.decks import DECKS, Card, Deal
from patternhall.engine.pattern_king.duel import DUEL, DuelState
from patternhall.engine.pattern_king.high_score import HIGH_SCORE, SoloState
from patternhall.engine.pattern_king.table import ROW, Action, Goal, Table, as_goal, placing
from patternhall.engine.pattern_king.view import View

_ACTIONS: list[Action] = []


def _numbered(*actions: Action) -> range:
    _ACTIONS.extend(actions)
    return range(len(_ACTIONS) - len(actions), len(_ACTIONS))


_FACE_UP = [_numbered(*(placing(slot, cell) for slot in range(ROW))) for cell in range(len(CELLS))]
_DRAWN = [_numbered(placing(None, cell)) for cell in range(len(CELLS))]
_OTHERS = {
    "pick_goal": _numbered(*(Action(type="pick_goal", slot=slot) for slot in range(ROW))),
    "burn": _numbered(*(Action(type="burn", slot=slot) for slot in range(ROW))),
    "draw_goal": _numbered({"type": "draw_goal"}),
    "draw_tile": _numbered({"type": "draw_tile"}),
    "restart": _numbered({"type": "restart"}),
    "finish": _numbered({"type": "finish"}),
}


def _legal(state: DuelState | SoloState, prompt: tuple[str, ...]) -> list[int]:
    numbers: list[int] = []
    for kind in prompt:
        if kind == "place":
            by_cell = _FACE_UP if state.table.drawn is None else _DRAWN
            for tile, placements in zip(state.table.board, by_cell, strict=True):
                if not tile:
                    numbers += placements
        else:
            numbers += _OTHERS[kind]
    return numbers


def _sample_duel(seen: Seen, rng: Random) -> Sample:
    view: View = seen.view
    state = DuelState(
        _table(view, rng),
        view["phase"],
        view["turn"] or 0,
        view["extra_wild"],
        view["phase_ms"],
        timeouts=tuple(view["timeouts"]),
        result=seen.result,
    )
    return Sample(state)


def _sample_high_score(seen: Seen, rng: Random) -> Sample:
    view: View = seen.view
    attempts = view["best"] or 0, view["restarts"], view["par_open"]
    return Sample(SoloState(_table(view, rng), view["phase"], *attempts, seen.result))


def _table(view: View, rng: Random) -> Table:
    if view["decks"] != DECKS.name:
        raise ValueError(f"this game has the decks {view['decks']}, and this version {DECKS.name}")
    goals, goal_deck = _goals(view, rng)
    tiles = _tile_deck(view, rng)
    next_tile = len(tiles) - view["tiles_left"]
    # A tile that was drawn face down, and is another seat's secret, is the last one dealt.
    drawn = (view["drawn"] or tiles[next_tile - 1]) if view["has_drawn"] else None
    deal: Deal = {"decks": DECKS.name, "goals": goal_deck, "tiles": tiles}
    return Table(
        deal,
        tuple(view["board"]),
        tuple(map(_known, view["goal_row"])),
        tuple(view["tile_row"]),
        len(goal_deck) - view["goals_left"],
        next_tile,
        goals,
        tuple(map(tuple, view["secret"])),
        tuple(view["scores"]),
        tuple(view["burned"]),
        tuple(map(_known, view["burned_goals"])),
        view["has_burned"],
        drawn,
        view["last"],
    )


def _tile_deck(view: View, rng: Random) -> list[int]:
    """The tiles that have been seen, and then the rest, each lot in a random order."""
    board = [0 if view["extra_wild"] and c == CENTRE else t for c, t in enumerate(view["board"])]
    seen = [tile for tile in (*board, *view["burned"], *view["tile_row"], view["drawn"]) if tile]
    unseen = list((Counter(DECKS.tiles) - Counter(seen)).elements())
    rng.shuffle(seen)
    rng.shuffle(unseen)
    return seen + unseen


def _goals(view: View, rng: Random) -> tuple[tuple[tuple[Goal, ...], ...], list[Card]]:
    """Each seat's goals, and the whole deck with its unseen cards at the end."""
    held = [goal for goals in view["goals"] for goal in goals]
    seen = {goal["id"] for goal in (*held, *view["goal_row"], *view["burned_goals"]) if goal}
    unseen = [card for card in DECKS.goals if card["id"] not in seen]
    rng.shuffle(unseen)

    def secret() -> Goal:
        """Take an unseen goal that is not complete, since a complete one would have been shown."""
        for card in unseen:
            if find_goal(view["board"], card["hexes"]) is None:
                unseen.remove(card)
                return as_goal(card)
        raise ValueError("no card is left that could be a secret goal")

    goals = tuple(tuple(_known(g) if g else secret() for g in own) for own in view["goals"])
    return goals, [card for card in DECKS.goals if card not in unseen] + unseen


def _known(goal: Goal) -> Goal:
    return as_goal(DECKS.goals[goal["id"]], tuple(goal["cells"]) if goal["cells"] else None)


LOOKAHEADS = {
    DUEL.facts.mode: Lookahead(tuple(_ACTIONS), _legal, _sample_duel),
    HIGH_SCORE.facts.mode: Lookahead(tuple(_ACTIONS), _legal, _sample_high_score),
}
