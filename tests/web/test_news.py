"""The page says what happened, and goes on saying what is true."""

import re

from playwright.sync_api import expect

from patternhall.tools.harness.private_server import PrivateServer
from tests.web.players import finish_run, greedy_move, play_high_score
from tests.web.relay import Relay
from tests.web.visitor import PHONE

CLIPBOARD = ["clipboard-read", "clipboard-write"]
LONG_NAME = "Bartholomew Featherstonehaugh II"


def test_time_outs_and_several_goals_at_once_are_told_in_the_status(server, visit, dial):
    mine, bob = dial(server), dial(server, name="Bob")
    room, moves, points = until_one_tile_completes_several_goals(mine)
    ann = visit(server, **PHONE).signed_in_as(mine).go(f"room/{room}")
    ann.sees("Score")
    for move in [{"type": "restart"}, *moves]:
        mine.act(room, **move)
    ann.sees(f"You scored {len(points)} goals: +{sum(points)}", ".status")

    room = mine.create("pattern-king", "duel", options={"turn_seconds": 10})
    ann.go(f"room/{room}").sees("Waiting for an opponent")
    ann.page.evaluate("witnessed.clear()")
    bob.ok("join", room=room)
    update = bob.until(room, lambda update: update["view"])
    while not update["result"]:
        view, seq = update["view"], update["seq"]
        if view["turn"] == 1 or view["phase"] == "draft":
            wire = (mine, bob)[view["turn"]]
            prompt = wire.until(room, lambda update, seq=seq: update["seq"] >= seq)["prompt"]
            # On a busy machine the turn may have run out, which does no harm.
            wire.ask(
                "act", room=room, prompt=(prompt or {}).get("number", 1), action=greedy_move(view)
            )
        update = bob.until(room, lambda update, seq=seq: update["seq"] > seq)
    ann.saw(r"^You ran out of time, so a tile went on [A-E]\d")
    ann.saw("^One more time-out loses the game")
    ann.sees("You ran out of time", ".result")
    assert not [text for text in ann.witnessed() if text.startswith("You played")]
    ann.go("me").sees(re.compile("You lost ?against .?Bob"), "[aria-label=History]")


def until_one_tile_completes_several_goals(wire):
    for _ in range(40):
        room, played = play_high_score(wire, 19)
        for count, (_, update) in enumerate(played, 1):
            points = [event["points"] for event in update["events"] if "points" in event]
            if len(points) > 1:
                return room, [move for move, _ in played[:count]], points
    raise AssertionError("no tile completed two goals")


def test_a_race_from_the_lobby_to_the_history(server, visit, dial):
    host, cy, mine = dial(server, name=LONG_NAME), dial(server, name="Cy"), dial(server)
    room = host.create(mode="race", seats=["me", "open", "open", "open"], public=True)
    cy.ok("join", room=room)
    cy.ok("leave", room=room)
    ann = visit(server, **PHONE).signed_in_as(mine).go("lobby")
    ann.sees(re.compile("Cy ?Away"), f'a[href="#/room/{room}"]')
    cy.ok("join", room=room)
    expect(ann.find(f'a[href="#/room/{room}"] .away')).to_have_count(0)
    ann.find(f'a[href="#/room/{room}"]').tap()
    ann.sees("You", ".seats")
    host.ok("start", room=room)

    ann.clear_target(1)
    ann.sees("Target cleared", ".status")
    ann.button("Give up").tap()
    ann.agree("Give up")
    ann.sees(re.compile(f"You gave up.*Waiting for .?{LONG_NAME}.? and .?Cy"), ".status")
    ann.sees_at_once(ann.find(".status"))
    ann.sees("Gave up", ".racers .own")
    expect(ann.find(".status .good")).to_have_count(0)
    expect(ann.page.get_by_label("Target 2", exact=True)).to_be_checked()

    finish_run(host, room)
    finish_run(cy, room)
    time = r"\d+:\d\d\.\d"
    places = [f"1st{LONG_NAME}{time}", f"2ndCy{time}", "–.*Gave up"]
    expect(ann.find(".places li")).to_have_text([re.compile(place) for place in places])
    assert ann.cut_short(".places *") == []
    ann.go("me").sees(re.compile(f"Given up ?against .?{LONG_NAME}.? and .?Cy"), ".rows")

    late = host.create("pattern-king", "duel", seats=["me", "ai:easy"])
    ann.go(f"room/{late}").sees("There was no seat left", ".watching")
    ann.sees_at_once(ann.find(".watching"))
    assert "Take a face-up goal" not in ann.find(".status").inner_text()


def test_the_daily_says_which_attempt_counts_and_shares_that_day(server, visit, dial):
    wire = dial(server, bot=True)  # A person's time as short as this would not be listed.
    room = wire.create(mode="daily")
    wire.act(room, "end")
    finish_run(wire, room)
    ann = visit(server, **PHONE, permissions=CLIPBOARD).signed_in_as(wire)
    relay = Relay(ann)
    ann.go("daily").sees(re.compile(r"You are number \d of [1-9]"), ".today")
    before = ann.find(".today").inner_text()
    ann.page.get_by_label("Bots").check()
    ann.sees("You", ".standings .own")
    assert ann.find(".today").inner_text().split("The next")[0] == before.split("The next")[0]
    assert "with 20 s of penalties" in ann.shared()

    def as_if_days_later(message):
        if message.get("attempt"):
            message["streak"], message["attempt"]["streak"] = 9, 4

    relay.reword = as_if_days_later
    ann.go(f"room/{room}")
    assert "4 days running" in ann.shared()

    ann.go("play/daily").sees("Unranked", ".unranked")
    ann.sees_at_once(ann.find(".unranked"))
    ann.button("Give up").tap()
    ann.agree("Give up")
    ann.sees("Given up", ".result")
    rows = ann.go("me").find(".rows small")
    expect(rows).to_have_text([re.compile("unranked"), re.compile("^(?!.*unranked)")])

    def just_before_midnight(message):
        if "next_ms" in message:
            message["next_ms"] = 100

    def just_after_midnight(message):
        if "next_ms" in message:
            message.update(day="2099-01-01", attempt=None)

    relay.reword = just_before_midnight
    ann.go("daily").sees("The next board comes in 1 second")
    relay.reword = just_after_midnight
    expect(ann.link("Play the Daily")).to_be_visible()


def test_a_limit_is_explained_without_its_settings_name(tmp_path, visit):
    with PrivateServer(tmp_path, ["--rooms-per-player", "1", "--workers", "0"]) as strict:
        ann = visit(strict).go("play/high-score")
        ann.sees("Choose goal 1")
        ann.go("play/practice").sees("You have too many unfinished games", ".lone")
        assert "_" not in ann.find(".lone").inner_text()
        ann.page.close()


def test_a_rematch_is_on_offer_only_while_it_stands(server, visit, dial):
    mine, bob = dial(server), dial(server)

    def finished_game():
        room = mine.create("pattern-king", "duel")
        bob.ok("join", room=room)
        bob.ok("resign", room=room)
        ann.go(f"room/{room}").sees("You win")
        return room

    ann = visit(server, **PHONE).signed_in_as(mine)
    room = finished_game()
    offer = bob.ok("rematch", room=room)["room"]
    ann.sees("A rematch is on offer", ".result")
    bob.ok("resign", room=offer)
    ann.sees("The rematch was withdrawn", ".result")
    expect(ann.button("Join the rematch")).to_have_count(0)

    ann.button("Rematch").tap()
    ann.sees("Rematch offered")
    ann.page.reload()
    ann.sees("1 reserved seat")
    ann.go(f"room/{room}").sees("You are waiting for a rematch", ".result")
    offer = bob.ok("rematch", room=room)["room"]
    ann.sees("The rematch has begun", ".result")
    bob.ok("resign", room=offer)
    ann.sees("The rematch is over", ".result")

    bob.ok("rematch", room=finished_game())
    ann.sees("A rematch is on offer", ".result")
    bob.ok("delete_player")
    ann.sees("Your opponent’s player has been deleted", ".result")
    expect(ann.page.get_by_role("button", name="ematch")).to_have_count(0)
