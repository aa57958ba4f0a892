"""Every try that a lesson can be given is judged as the engine would judge it."""

import json

from patternhall.engine.hidden_patterns import find_matches, turns
from patternhall.engine.pattern_king import DECKS, completing_cells, find_goal

SQUARES = [f"{row}{column}" for row in "ABCDEFGH" for column in range(1, 11)]

TRY_ALL = """async ([game, actions]) => {
  const main = document.querySelector('script[type=module]').src;
  const { lesson } = await import(new URL(`${game}/lesson.js`, main));
  return JSON.stringify(lesson.steps.map(({ view, offers, reply, show }) => ({
    view,
    advised: show(view).advised,
    tries: actions
      .filter((action) => offers(view).includes(action.type) && !view.board[action.cell])
      .map((action) => [action, { ...reply(action, view), picture: undefined }]),
  })));
}"""


def try_all(visitor, game, actions):
    visitor.go(f"learn/{game}").sees("1 of", ".coach")
    return json.loads(visitor.page.evaluate(TRY_ALL, [game, actions]))


def mirrored(block):
    return [row[::-1].translate(str.maketrans("EW", "WE")) for row in block]


def test_the_answers_of_find_hidden_patterns(server, visit):
    actions = [{"type": "end"}, *({"type": "answer", "square": square} for square in SQUARES)]
    steps = try_all(visit(server), "hidden-patterns", actions)
    rotations, traps = [], []
    for step in steps:
        board, target = step["view"]["board"], step["view"]["target"]
        matches, found = find_matches(board, target), [it["square"] for it in step["view"]["found"]]
        (_, end), *answers = step["tries"]
        verdicts = {action["square"]: reply["events"][0]["verdict"] for action, reply in answers}
        assert verdicts == {
            square: "repeat" if square in found else "match" if square in matches else "wrong"
            for square in SQUARES
        }
        [hidden] = set(matches) - set(found)
        assert set(found) < set(matches)
        assert "Too soon" in end["words"]
        mirrors = [
            action["square"]
            for action, reply in answers
            if "is a mirror image." in reply["words"] and reply["tone"] == "bad"
        ]
        assert mirrors == list(find_matches(board, mirrored(target)))
        traps.append(mirrors)
        row, column = divmod(SQUARES.index(hidden), 10)
        block = tuple(arrows[column : column + 2] for arrows in board[row : row + 2])
        rotations.append(turns(tuple(target)).index(block))
    assert rotations[:3] == [0, 1, 2]
    assert traps[2] == ["G2"]


def completed(board, goals):
    return [
        (seat, goal["points"], sorted(cells))
        for seat, hand in enumerate(goals)
        for goal in hand
        if (cells := find_goal(board, goal["hexes"]))
    ]


def is_right(view, action):
    """What the step's task asks for, worked out by the engine."""
    board, row, (mine, theirs) = view["board"], view["tile_row"], view["goals"]
    if action["type"] == "pick_goal":
        hexes = view["goal_row"][action["slot"]]["hexes"]
        return any(completing_cells(board, hexes, tile) for tile in row)
    tile = row[action["slot"]]
    if action["type"] == "burn":
        could_score = any(completing_cells(board, mine[0]["hexes"], other) for other in row)
        return not could_score and bool(completing_cells(board, theirs[0]["hexes"], tile))
    after = [tile if cell == action["cell"] else laid for cell, laid in enumerate(board)]
    return [seat for seat, *_ in completed(after, view["goals"])] == [0] * len(mine)


def test_the_answers_of_pattern_king(server, visit):
    actions = [{"type": type, "slot": slot} for type in ("burn", "pick_goal") for slot in range(6)]
    actions += [{"type": "place", "slot": s, "cell": cell} for s in range(6) for cell in range(19)]
    gifts = 0
    for step in try_all(visit(server), "pattern-king", actions):
        view = step["view"]
        assert completed(view["board"], view["goals"]) == []
        assert {*view["tile_row"], *view["board"]} <= {0, *DECKS.tiles}
        assert is_right(view, step["advised"])
        for action, reply in step["tries"]:
            assert (reply.get("leadsTo") == "next") == is_right(view, action), (action, reply)
            if action["type"] == "place":
                scored = [
                    (it["seat"], it["points"], sorted(it["cells"])) for it in reply["events"][1:]
                ]
                assert scored == completed(reply["view"]["board"], view["goals"])
                gifts += any(seat == 1 for seat, *_ in scored)
    assert gifts
