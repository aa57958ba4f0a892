"""Duels with no clock, between people who are seldom there together."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from patternhall.server.adapters.db.sqlite import FILE_NAME
from tests.web.players import greedy_move
from tests.web.visitor import KING, PHONE

YOUR_TURN = '[aria-label="Your turn"]'
BADGE = "navigator.setAppBadge = async (count) => { window.badge = count; };"


def close(visitor):
    visitor.page.goto("about:blank")


def test_a_duel_is_played_to_its_end_by_two_who_never_meet_through_a_restart(own_server, visit):
    ann, bo = visit(own_server, **PHONE).rename("Ann"), visit(own_server)
    ann.go(f"create/{KING}").page.get_by_label("At your own pace").check()
    ann.button("Create and get a link").tap()
    ann.sees("This invitation lasts another 7 days. You need not wait")
    room, link = ann.room, ann.find(".invitation .selectable").inner_text()
    close(ann)
    own_server.kill()
    own_server.start()

    bo.rename("Bo").page.goto(link)
    bo.sees("Ann", ".players")
    mover, other = (bo, ann) if bo.update["prompt"] else (ann, bo)
    close(bo)
    names, news = {ann: "Ann", bo: "Bo"}, "Take a face-up goal"
    for turn in range(30):
        if turn == 20:
            own_server.stop()
            own_server.start()
        mover.go().sees(names[other], YOUR_TURN)
        expect(mover.page).to_have_title(re.compile(r"^● Your turn \(1\)"))
        mover.find(f"{YOUR_TURN} a").click()
        mover.sees(re.compile(news), ".status")
        if turn < 12:
            mover.pick(turn // 2 + 1)
            mover.sees("Opponent’s turn", ".status h2")
            did = "drew a goal face down" if turn // 2 % 3 == 2 else "took a goal"
        else:
            mover.place()
            told = mover.find(".log").inner_text()
            did = re.search(r"You (played [A-E]\d)", told)[1]
        news = f"{names[mover]}. {did}"
        close(mover)
        mover, other = other, mover

    mover.go().sees(re.compile(f"Duel against .{names[other]}. is over"), ".banner.news")
    mover.link("See").click()
    mover.sees(re.compile(r"\d+ to \d+"), ".result")
    assert (mover.room, mover.update["result"]["reason"]) == (room, "finished")
    mover.go().sees("Have a code?")
    expect(mover.find(f".banner, {YOUR_TURN}")).to_have_count(0)


def test_one_tap_leads_from_each_move_to_the_game_that_has_waited_longest(server, visit, dial):
    me, rivals = dial(server), [dial(server, name=name) for name in ("Bo", "Cy")]
    for rival in rivals:
        room = me.ok("challenge", player=rival.id, game=KING, slow=True)["room"]
        rival.ok("join", room=room)
        update = rival.until(room, lambda update: update["view"])
        if update["prompt"]:
            rival.act(room, **greedy_move(update["view"]))
    ann = visit(server, **PHONE).signed_in_as(me)
    ann.context.add_init_script(BADGE)
    ann.go().sees(re.compile("Bo.*has waited a moment.*Cy"), YOUR_TURN)
    ann.sees_at_once(ann.find(YOUR_TURN))
    expect(ann.page).to_have_title(re.compile(r"^● Your turn \(2\)"))
    assert ann.page.evaluate("badge") == 2

    ann.find(f"{YOUR_TURN} a").first.tap()
    ann.pick(1)
    ann.sees_at_once(ann.find(".next-game"))
    ann.find(".next-game").tap()
    ann.sees("Cy", ".players")
    ann.pick(1)
    ann.until(lambda: ann.page.evaluate("badge") == 0)
    expect(ann.find(".next-game")).to_have_count(0)

    offline = dial(server, name="Di")
    offline.close()
    ann.go(f"player/{offline.id}").sees("They have 7 days to accept")
    ann.button("Send the challenge").tap()
    ann.sees("This invitation lasts another 7 days")
    di = visit(server, **PHONE).signed_in_as(offline).go("help")
    di.sees("at your own pace · answer within 7 days", ".banners")
    di.button("Accept").tap()
    assert di.room == ann.room
    ann.sees("Di", ".players")


def test_r3_a_game_says_what_was_missed_and_can_be_ended_after_14_days(own_server, visit, dial):
    wires = dial(own_server, name="Bo"), dial(own_server, name="Bo")
    room = wires[0].create(KING, "duel")
    wires[1].ok("join", room=room)
    view = wires[0].until(room, lambda update: update["view"])["view"]
    while view["phase"] == "draft":
        view = wires[view["turn"]].act(room, **greedy_move(view))["view"]
    bo, me = wires[view["turn"]], wires[1 - view["turn"]]
    bo.act(room, **greedy_move(bo.act(room, "burn", slot=0)["view"]))

    ann = visit(own_server, **PHONE).signed_in_as(me).go(f"room/{room}")
    ann.sees(re.compile("Bo.* burned .*Bo.* played"), ".status")
    ann.place()
    expect(ann.button("End the game")).to_have_count(0)
    own_server.stop()
    with closing(sqlite3.connect(own_server.data / FILE_NAME)) as database, database:
        database.execute("UPDATE log_rows SET wall_ms = wall_ms - ?", (14 * 86_400_000,))
    own_server.start()
    ann.button("End the game").tap()
    ann.agree("End the game")
    ann.sees("14 days", ".result")
    ann.forgive_outage()
