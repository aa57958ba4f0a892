import pytest

from patternhall.server.agenda.push import courier
from patternhall.server.agenda.push.courier import NO_ANSWER, Answer
from patternhall.server.config.push_services import checked_service, service_of
from patternhall.server.config.settings import Settings
from patternhall.server.store import moderators, players
from patternhall.server.store.web_push import MAX_SUBSCRIPTIONS
from tests.server.play import KING, come_back, finished_race, king_move, on_turn, seated_pair
from tests.support.push_service import Device, FakeService

OTHER = "https://other.example"


@pytest.fixture
def service():
    return FakeService()


@pytest.fixture
def stage(make_stage, service):
    return make_stage(post=service, push_services=(service.origin, OTHER), unlimited=True)


def away(player, origin=FakeService.origin, **fields):
    """Subscribe a device, and hide the player's page."""
    device = Device(origin).subscribe(player, **fields)
    player.ok("in_view", visible=False)
    return device


def titles(stage, service, device):
    stage.clock.advance(1)
    return [shown["title"] for shown in device.shown(service)]


def challenge(stage, player, name="Ada"):
    return stage.player(name=name).ok("challenge", player=player.id, game=KING)["room"]


def take_turn(room, *pair):
    mover = on_turn(room, *pair)[0]
    while mover.updates[room]["prompt"]:
        king_move(mover, room)


def test_each_turn_of_a_slow_game_is_told_once_and_replaces_the_last(stage, service):
    room, *pair = seated_pair(stage, KING, "duel")
    mover, waiter = on_turn(room, *pair)
    phone, key = away(waiter, site="https://games.example:8443"), waiter.ok("push_key")["key"]
    for _ in range(3):
        take_turn(room, *pair)
        stage.clock.advance(1)
    first, second = phone.shown(service)
    rival = mover.welcome["player"]["name"]
    assert (first["title"], first["body"]) == ("Your turn", f"{rival} is waiting for your move.")
    assert first == second
    assert (first["screen"], first.keys()) == (f"#/room/{room}", {"title", "body", "screen", "tag"})
    post = phone.posts(service)[0]
    assert (post.headers["topic"], post.headers["ttl"]) == (first["tag"], str(7 * 86_400))
    assert room not in str(post.headers)
    claims = post.claims(key)
    assert (claims["aud"], claims["sub"]) == (service.origin, "https://games.example")
    assert 0 < claims["exp"] - stage.clock.wall_ms() / 1000 <= 86_400
    stage.restart()
    assert come_back(stage, mover, room).ok("push_key")["key"] == key
    assert len(titles(stage, service, phone)) == 2


def test_moves_against_a_clock_or_the_ai_are_no_occasion(stage, service):
    room, *pair = seated_pair(stage, KING, "duel", options={"turn_seconds": 60})
    devices = [away(player) for player in pair]
    take_turn(room, *pair)
    alone = pair[0].create(KING, "duel", seats=["me", "ai:easy"])
    for _ in range(2):
        king_move(pair[0], alone)
    assert [titles(stage, service, device) for device in devices] == [[], []]


def test_nothing_is_sent_while_any_page_is_in_view(stage, service):
    bo = stage.player()
    phone, laptop = away(bo), stage.player(token=bo.token)
    challenge(stage, bo, "Seen")
    assert titles(stage, service, phone) == []
    laptop.close()
    challenge(stage, bo, "Ada")
    assert titles(stage, service, phone) == ["Ada challenges you"]
    assert phone.posts(service)[0].headers["urgency"] == "high"
    stage.restart()  # The challenge's room is loaded again.
    come_back(stage, bo).ok("in_view", visible=True)
    challenge(stage, bo, "Seen too")
    assert titles(stage, service, phone) == ["Ada challenges you"]


def test_a_maker_hears_that_their_invitation_was_taken_up(stage, service):
    ada, bo = stage.player(), stage.player(name="Bo")
    room, phone = ada.create(KING, "duel"), away(ada)
    bo.ok("join", room=room)
    assert titles(stage, service, phone) == ["Bo has joined your game"]
    bo.ok("resign", room=room)
    bo.ok("rematch", room=room)
    assert titles(stage, service, phone)[1:] == ["Bo offers you a rematch"]


def test_entrants_are_warned_ten_minutes_ahead_and_called_to_their_game(stage, service):
    host, ada, bo = stage.player(), stage.player(), stage.player()
    fields = {"title": "Cup", "game": KING, "format": "swiss", "starts_at": "2030-03-17T13:00:00Z"}
    code = host.ok("create_tournament", **fields)["tournament"]
    for player in (ada, bo):
        player.ok("enter", tournament=code)
    early = away(ada)
    stage.clock.advance(2990)
    assert titles(stage, service, early) == []
    stage.clock.advance(100)
    late = away(bo)
    stage.clock.advance(500)
    for device, minutes in ((early, 10), (late, 8)):
        (shown,) = device.shown(service)
        assert (shown["title"], shown["body"]) == ("Cup", f"It starts in {minutes} minutes.")
        assert shown["screen"] == f"#/tournament/{code}"
    stage.clock.advance(15)
    (game,) = ada.ok("agenda")["games"]
    assert [shown["screen"] for shown in early.shown(service)[1:]] == [f"#/room/{game['room']}"]


@pytest.mark.parametrize("ending", ["unsubscribe", "replace", "delete", "ban", "evict", "410"])
def test_what_ends_a_subscription(stage, service, ending):
    bo, mod = stage.player(), stage.player()
    phone = away(bo)
    if ending == "unsubscribe":
        mod.ok("unsubscribe_push", endpoint=phone.endpoint)
    elif ending in ("replace", "delete"):
        bo.ok("replace_token" if ending == "replace" else "delete_player")
    elif ending == "ban":
        moderators.add(stage.database, mod.id, 0)
        mod.ok("ban", subject=bo.id)
    elif ending == "evict":
        other = bo
        for _ in range(players.MAX_TOKENS):
            stage.clock.advance(1)
            other = stage.player(link=other.ok("link")["link"])
    else:
        service.answers = [Answer(410)]
        challenge(stage, bo)
    stage.clock.advance(1)
    assert stage.database.execute("SELECT * FROM push_subscriptions").fetchall() == []


def test_a_passing_failure_is_tried_again_unless_the_device_was_signed_out(stage, service):
    room, *pair = seated_pair(stage, KING, "duel")
    _, waiter = on_turn(room, *pair)
    phone = away(waiter)
    service.answers = [Answer(429, "100"), Answer(NO_ANSWER), Answer(503), Answer(400), Answer(500)]
    take_turn(room, *pair)
    for seconds, tries in ((98, 1), (2, 2), (300, 3), (3600, 3)):
        stage.clock.advance(seconds)
        assert len(titles(stage, service, phone)) == tries
    challenge(stage, waiter)
    challenge(stage, waiter, "Cy")
    stage.clock.advance(1)
    waiter.ok("replace_token")
    stage.clock.advance(3600)
    assert len(service.posts) == stage.metric("notifications_total", outcome="failed") == 5


def test_a_service_that_hangs_has_a_bounded_queue_and_holds_up_no_other(
    stage, service, monkeypatch
):
    monkeypatch.setattr(courier, "MAX_WAITING", 12)
    service.answers = [None] * courier.AT_ONCE
    for _ in range(15):
        player = stage.player()
        away(player)
        challenge(stage, player)
    stage.clock.advance(1)
    assert len(service.posts) == courier.AT_ONCE
    assert stage.metric("notifications_total", outcome="dropped") == 3
    bo = stage.player()
    phone = away(bo, OTHER)
    challenge(stage, bo)
    assert titles(stage, service, phone) == ["Ada challenges you"]


def test_subscriptions_are_bounded_and_an_endpoint_has_one_player(stage, service):
    bo, cy = stage.player(), stage.player()
    devices = [away(bo) for _ in range(MAX_SUBSCRIPTIONS + 1)]
    devices[-1].subscribe(bo).subscribe(cy)
    challenge(stage, bo)
    told = [bool(titles(stage, service, device)) for device in devices]
    assert told == [False, *[True] * (MAX_SUBSCRIPTIONS - 1), False]


def test_bad_subscriptions_name_their_cause(stage, service):
    bo, device = stage.player(), Device(service.origin)
    for endpoint in ("", "\0", "https://elsewhere.example/x", device.endpoint + "\r\nHost: x"):
        assert bo.error("subscribe_push", endpoint=endpoint, **device.keys) == "forbidden"
        bo.ok("unsubscribe_push", endpoint=endpoint)
    for keys in ({"auth": "AAAA"}, {"auth": "é"}, {"p256dh": "B" + "A" * 86}, {"p256dh": ""}):
        fields = device.keys | keys
        assert bo.error("subscribe_push", endpoint=device.endpoint, **fields) == "malformed"


@pytest.mark.parametrize(
    ("endpoint", "allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c_d", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", True),
        ("http://fcm.googleapis.com/a", False),
        ("http://web.push.apple.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.evil.example/a", False),
        ("https://fcm.googleapis.com@evil.example/a", False),
        ("https://evil.example\\@fcm.googleapis.com/a", False),
        ("https://evil.example/.push.apple.com/a", False),
        ("https://evil.example#.push.apple.com/a", False),
        ("https://evilpush.apple.com/a", False),
        ("https://fcm.googleapis.com/a b", False),
        ("https://fcm.googleapis.com/a\n", False),
    ],
)
def test_the_default_services_by_the_check_alone(endpoint, allowed):
    assert bool(service_of(endpoint, Settings().push_services)) == allowed


def test_a_service_is_taken_as_a_host_types_it():
    assert checked_service("HTTPS://Push.Example:443/") == "https://push.example"
    for typed in ("push.example", "https://*", "https://push.example/path", "https://a*.example"):
        with pytest.raises(ValueError, match="https://host"):
            checked_service(typed)


def test_a_slow_challenge_is_told_once_however_often_its_room_is_loaded(stage, service):
    ada, bo = stage.player(name="Ada"), stage.player()
    phone = away(bo)
    room = ada.ok("challenge", player=bo.id, game=KING, slow=True)["room"]
    ada.ok("leave", room=room)
    stage.clock.advance(86_400)
    ada.ok("watch", room=room)
    assert titles(stage, service, phone) == ["Ada challenges you"]
    assert phone.posts(service)[0].headers["ttl"] == str(7 * 86_400)
    laptop = stage.player(token=bo.token)
    for left in (laptop.until_heard("challenged"), bo.ok("agenda")["offers"][0]):
        assert left["expires_ms"] == pytest.approx(6 * 86_400_000, abs=5000)
    assert sum(message["type"] == "challenged" for message in bo.heard) == 1
    mine = away(ada)
    ada.close()
    bo.ok("join", room=room)
    assert titles(stage, service, mine) == [f"{bo.welcome['player']['name']} has joined your game"]


def test_an_offer_that_is_gone_is_not_tried_again(stage, service):
    bo = stage.player()
    phone, service.answers = away(bo), [Answer(503)]
    room = challenge(stage, bo)
    assert len(titles(stage, service, phone)) == 1
    bo.ok("decline", room=room)
    stage.clock.advance(60)
    assert len(titles(stage, service, phone)) == 1


def test_a_blocked_racers_rematch_reaches_only_the_others(stage, service):
    room, ada, bo, cy = finished_race(stage)
    bo.ok("block", player=ada.id)
    phones = away(bo), away(cy)
    rematch = ada.ok("rematch", room=room)["room"]
    assert [len(titles(stage, service, phone)) for phone in phones] == [0, 1]
    assert [len(racer.ok("agenda")["offers"]) for racer in (bo, cy)] == [0, 1]
    ada.ok("resign", room=rematch)
    told = [[item["kind"] for item in racer.ok("agenda")["news"]] for racer in (bo, cy)]
    assert ["withdrawn" in kinds for kinds in told] == [False, True]
