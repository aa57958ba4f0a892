"""An agenda that is followed on one node, of rooms that are on another."""

from patternhall.server.base.clock import iso_time
from tests.server.agenda.following import follow, news, shown
from tests.server.play import KING, king_move, on_turn
from tests.support.push_service import Device, FakeService


def test_turns_offers_and_news_cross_nodes_and_outlive_one(rig):
    a, b, c = rig.add(3)
    ada, bo = a.player(), b.player()
    phone = follow(c.player(token=bo.token))
    follow(bo)
    ada.ok("resign", room=ada.ok("challenge", player=bo.id, game=KING)["room"])
    (item,) = shown(rig.clock, phone)["news"]
    bo.ok("dismiss", news=item["id"])
    assert news(rig.clock, phone) == news(rig.clock, bo) == []

    room = ada.ok("challenge", player=bo.id, game=KING)["room"]
    ada.ok("rename", name="Ada")
    assert shown(rig.clock, phone)["offers"][0]["player"]["name"] == "Ada"
    bo.ok("join", room=room)
    rig.clock.advance(1)
    for _ in range(3):
        mover = on_turn(room, ada, bo)[0]
        (game,) = shown(rig.clock, phone)["games"]
        assert (game["your_turn"], game["busy"]) == (mover is bo, True)
        king_move(mover, room)
        rig.clock.advance(0.1)

    ada.ok("resign", room=room)
    a.freeze()  # Before it has told anyone.
    rig.clock.advance(10)
    assert shown(rig.clock, phone)["games"] == []


def test_a_tournament_is_on_the_agenda_at_every_node(rig):
    a, b = rig.add(2)
    host, ada = a.player(), a.player()
    phone = follow(b.player(token=ada.token))
    code = host.ok("create_tournament", title="Cup", game=KING, format="swiss")["tournament"]
    ada.ok("enter", tournament=code)
    assert shown(rig.clock, phone)["tournaments"][0]["tournament"] == code
    host.ok("remove_entrant", tournament=code, player=ada.id)
    assert news(rig.clock, phone, "title") == [("removed", "Cup")]


def test_a_cluster_notifies_once_and_not_while_another_node_has_a_page_in_view(make_rig):
    service = FakeService()
    rig = make_rig(post=service, push_services=(service.origin,))
    a, b, c = rig.add(3)
    host, bo = a.player(name="Ada"), b.player()
    phone, laptop = Device(service.origin).subscribe(bo), c.player(token=bo.token)
    bo.ok("in_view", visible=False)
    rig.clock.advance(1)
    host.ok("challenge", player=bo.id, game=KING)
    rig.clock.advance(1)
    assert service.posts == []
    laptop.close()
    starts_at = iso_time(rig.clock.wall_ms() + 610_000)
    fields = {"title": "Cup", "game": KING, "format": "swiss", "starts_at": starts_at}
    bo.ok("enter", tournament=host.ok("create_tournament", **fields)["tournament"])
    rig.clock.advance(12)
    host.ok("challenge", player=bo.id, game="hidden-patterns")
    rig.clock.advance(1)
    assert [shown["title"] for shown in phone.shown(service)] == ["Cup", "Ada challenges you"]
