"""A second opinion on each result, from slow and plain rules that share no code with the engine."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from patternhall.tools.soak.checks.evidence import Evidence, plain
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation

Scores = list[int | None]

_CELLS = [(q, r) for r, q in product(range(-2, 3), repeat=2) if abs(q + r) <= 2]
_QUARTER_ON = dict(zip("NESW", "ESWN", strict=True))


def check(evidence: Evidence) -> Iterator[Violation]:
    record = evidence.record
    count = {"show": _show, "duel": _duel, "high-score": _high_score}.get(record.mode, _runs)
    scores = count(evidence)
    if scores != record.result.scores:
        yield Violation("outcome", f"the scores are {record.result.scores}, but we count {scores}")
    if len(scores) == 2 and record.mode != "race" and record.result.reason == "finished":
        winners = [seat for seat in (0, 1) if (scores[seat] or 0) > (scores[1 - seat] or 0)]
        if winners != record.result.winners:
            yield Violation("outcome", f"{scores} was won by {record.result.winners}")


def _matches(board: Sequence[str], target: Sequence[str]) -> set[str]:
    # The four squares of a block, clockwise: a quarter turn moves each arrow one place along.
    ring = ((0, 0), (0, 1), (1, 1), (1, 0))
    turns = [[target[r][c] for r, c in ring]]
    for _ in range(3):
        turns.append([_QUARTER_ON[turns[-1][place - 1]] for place in range(4)])
    return {
        f"{'ABCDEFG'[row]}{column + 1}"
        for row, column in product(range(7), range(9))
        if [board[row + r][column + c] for r, c in ring] in turns
    }


def _square(action: Message) -> str:
    return "".join(action["square"].split()).upper()


def _show(evidence: Evidence) -> Scores:
    sheets = evidence.record.deal["sheets"]
    hidden = [_matches(sheet["board"], target) for sheet in sheets for target in sheet["targets"]]
    scores = [0, 0]
    for before, move in zip(evidence.matches, evidence.moves, strict=False):
        action, left = move.get("action", {}), hidden[before.state.round.number - 1]
        if action.get("type") == "answer":
            scores[move["seat"]] += 1 if _square(action) in left else -1
            left.discard(_square(action))
        elif action.get("type") == "end":
            scores[move["seat"]] += -2 if left else 3
    return list(scores)


def _runs(evidence: Evidence) -> Scores:
    deal, seats = evidence.record.deal, range(len(evidence.record.seats))
    matches = [_matches(deal["board"], target) for target in deal["targets"]]
    hidden = [[set(squares) for squares in matches] for _ in seats]
    began_ms = next((move["at_ms"] for move in evidence.moves if move["type"] == "expire"), 0)
    penalty_ms: defaultdict[int, int] = defaultdict(int)
    scores: Scores = [None for _ in seats]
    for move in evidence.moves:
        if move["type"] != "act" or not hidden[move["seat"]]:
            continue
        seat, action = move["seat"], move["action"]
        left = hidden[seat][0]
        if action["type"] == "answer":
            penalty_ms[seat] += 0 if _square(action) in left else 10_000
            left.discard(_square(action))
        elif action["type"] == "end" and left:
            penalty_ms[seat] += 20_000
        elif action["type"] == "end":
            del hidden[seat][0]
            if not hidden[seat]:
                scores[seat] = move["at_ms"] - began_ms + penalty_ms[seat]
    return scores


def _is_complete(board: Sequence[int], hexes: Sequence[Sequence[int]]) -> bool:
    tiles = dict(zip(_CELLS, board, strict=True))
    for _ in range(6):
        hexes = [(q + r, -q, symbol) for q, r, symbol in hexes]
        for laid in (hexes, [(q, -q - r, symbol) for q, r, symbol in hexes]):
            from_q, from_r, first = laid[0]
            for (to_q, to_r), tile in tiles.items():
                if tile & first and all(
                    tiles.get((q - from_q + to_q, r - from_r + to_r), 0) & symbol
                    for q, r, symbol in laid
                ):
                    return True
    return False


def _points(evidence: Evidence, step: int, seat: int) -> int:
    """Tiles never leave the board, so a goal that was ever complete still is."""
    view = plain(evidence.matches[step].view(seat, 0))
    return sum(g["points"] for g in view["goals"][seat] if _is_complete(view["board"], g["hexes"]))


def _duel(evidence: Evidence) -> Scores:
    return [_points(evidence, -1, seat) for seat in (0, 1)]


def _high_score(evidence: Evidence) -> Scores:
    restart = {"type": "restart"}
    ends = [step for step, move in enumerate(evidence.moves) if move.get("action") == restart]
    return [max(_points(evidence, step, 0) for step in (*ends, -1))]
