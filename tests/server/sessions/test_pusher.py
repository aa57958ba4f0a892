import pytest

from patternhall.server.sessions.pusher import BURST_SECONDS
from tests.server.tournaments.club import Club


def pushes(client, kind):
    return [message for message in client.heard if message["type"] == kind]


@pytest.mark.parametrize("crowd_follows_it_too", [False, True])
@pytest.mark.long
def test_an_address_that_follows_a_great_deal_delays_only_itself(make_stage, crowd_follows_it_too):
    stage = make_stage(unlimited=True)
    clubs = [Club(stage, 0, start=False) for _ in range(20)]
    other = clubs[-1] if crowd_follows_it_too else Club(stage, 0, start=False)
    crowd = [stage.player() for _ in range(250)]
    for member in crowd:
        for club in clubs:
            member.ok("tournament", tournament=club.code, follow=True)
    looker = stage.player("192.0.2.2")
    looker.ok("tournament", tournament=other.code, follow=True)
    stage.clock.advance(1)

    def delay():
        other.enter(stage.player())
        began, before = stage.clock.now(), len(pushes(looker, "tournament"))
        while len(pushes(looker, "tournament")) == before and stage.clock.now() < began + 20:
            stage.clock.advance(0.01)
        return stage.clock.now() - began

    alone = delay()
    stage.clock.advance(1)
    for club in clubs:
        club.enter(crowd[0])
    stage.clock.advance(0.5)
    assert delay() <= alone + BURST_SECONDS + 0.01 < 0.5
    assert sum(len(pushes(member, "tournament")) for member in crowd) < 1000

    stage.clock.advance(11)
    current = {club.code: len(club.players) for club in clubs}
    for member in crowd:
        heard = [news["about"] for news in pushes(member, "tournament")]
        assert {about["tournament"]: about["entrants"] for about in heard} == current


@pytest.mark.parametrize("page", ["online", "tournaments"])
def test_a_crowd_that_asks_for_a_page_shares_two_reads(make_stage, monkeypatch, page):
    stage = make_stage(store_delay=0.001, unlimited=True)
    crowd = [stage.player() for _ in range(100)]
    stage.clock.advance(0.1)  # Their names are indexed.
    store, reads = stage.app.context.store, []
    read = store.read
    monkeypatch.setattr(store, "read", lambda work: reads.append(work) or read(work))
    asked = {member: member.send(page) for member in crowd}
    stage.clock.advance(0.1)
    assert {member.replies[id]["type"] for member, id in asked.items()} == {"ok"}
    assert len(reads) == 2
