"""The host's site over HTTP: its texts, previews, the cookie, other origins, and a crowd."""

import json
import resource
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta, timezone
from html.parser import HTMLParser
from http.client import HTTPConnection

import pytest
from icalendar import Calendar

from patternhall.server.config.about import read_about
from patternhall.server.config.load import BadSetting, load_settings
from tests.integration.raw import Raw, Tcp, request
from tests.integration.server import Server

pytestmark = pytest.mark.xdist_group("site")
NAME = '"><b>$name&Café'
FRIEND, STRANGER = "https://friend.example", "https://stranger.example"
PAGE = {"Patternhall-Page": "http://games.example"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    flags = f"--site-name {NAME} --site-url https://Example.org/games --allowed-origins {FRIEND}"
    with Server(
        tmp_path_factory.mktemp("site"), f"{flags} --record-days 77 --time-scale 10"
    ) as server:
        yield server


def ask(server, method, path, headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read()


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.graph, self.link = set(), {}, None
        self.feed(page.decode())

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)
        attributes = dict(attrs)
        if "property" in attributes:
            self.graph[attributes["property"]] = attributes["content"]
        if tag == "a":
            self.link = attributes["href"]


@pytest.mark.parametrize(
    ("path", "screen"),
    [
        ("r/{}", "../#/room"),
        ("watch/{}/", "../../#/watch"),
        ("replay/{}?from=chat", "../#/replay"),
        ("r/{}.", "../#/room"),
        ("r/{}/),", "../../#/room"),
        ("r/{}%E2%80%9D!", "../#/room"),
    ],
)
def test_a_shared_link_names_the_site_game_and_mode_and_nobody(site, path, screen):
    player = site.guest(name="Secret Name")
    room = player.create("pattern-king", "high-score")
    status, _, page = site.get("/" + path.format(room.lower()))
    tags = Tags(page)
    assert (status, tags.link) == (200, f"{screen}/{room}")
    assert (tags.graph["og:site_name"], tags.graph["og:title"]) == (
        NAME,
        "Pattern King · High Score",
    )
    assert tags.graph["og:image"] == "https://example.org/games/static/icon-512.png"
    assert "b" not in tags.names and b"Secret" not in page and player.id.encode() not in page


def test_a_tournaments_link_names_its_game_and_format(site):
    fields = {"title": "Secret Title", "game": "pattern-king", "format": "round-robin"}
    code = site.guest().ok("create_tournament", **fields)["tournament"]
    page = site.get(f"/t/{code}")[2]
    assert Tags(page).graph["og:title"] == "Pattern King · Round Robin tournament"
    assert Tags(page).link == f"../#/tournament/{code}" and b"Secret" not in page


def test_a_listed_tournaments_link_has_its_title_and_the_organisers_time(site):
    start = datetime.now(timezone(timedelta(hours=5, minutes=30))) + timedelta(days=3)
    fields = {"title": NAME, "game": "pattern-king", "format": "swiss", "listed": True}
    start = start.replace(hour=1, minute=15).isoformat()
    code = site.guest().ok("create_tournament", starts_at=start, **fields)["tournament"]
    event, series = (Tags(site.get(f"/{kind}/{code}")[2]) for kind in "ts")
    assert event.graph["og:title"] == series.graph["og:title"] == NAME and "b" not in event.names
    assert ", 01:15 UTC+05:30. Pattern King · Swiss tournament. " in event.graph["og:description"]
    assert series.link == f"../#/series/{code}"


def test_a_calendar_entry_follows_its_tournament_and_keeps_text_as_text(site):
    start = (datetime.now(UTC) + timedelta(days=3)).replace(microsecond=0)
    text = "Bring tea; or, \\ cake\nEND:VEVENT\nBEGIN:VALARM " + "é" * 90
    fields = {"title": "Club; night, 1", "game": "pattern-king", "format": "swiss"}
    organiser = site.guest()
    untimed = organiser.ok("create_tournament", **fields)["tournament"]
    fields |= {"description": text, "starts_at": start.isoformat()}
    code = organiser.ok("create_tournament", **fields)["tournament"]

    def entry():
        status, headers, body = site.get(f"/tournaments/{code.lower()}.ics")
        assert (status, headers.get_content_type()) == (200, "text/calendar")
        (event,) = Calendar.from_ical(body).subcomponents
        return event

    first = entry()
    assert (first.summary, first.start, first.subcomponents) == (fields["title"], start, [])
    assert first.description.startswith(text)
    assert first.url == f"https://example.org/games/t/{code}"
    organiser.ok("end_tournament", tournament=code)
    last = entry()
    assert (last.uid, last.status) == (first.uid, "CANCELLED") and last.sequence > first.sequence
    for missing in (f"{untimed}.ics", "2222222222.ics", "%00.ics", "2222222222.qr"):
        assert site.get(f"/tournaments/{missing}")[0] == 404


def test_previews_are_no_way_to_guess_codes_but_always_lead_on(site):
    room = site.guest().create()
    with Tcp(site.port, source="127.0.0.21") as client:

        def preview(code):
            client.write(request(f"/r/{code}"))
            status, page = client.response()
            return status, Tags(page).graph["og:title"], Tags(page).link

        assert preview("2222222222") == (404, NAME, "../#/room/2222222222")
        assert any(preview("2222222222")[0] == 200 for _ in range(250))
        # The allowance refills as we go, so one of these may be let through.
        assert (200, NAME, f"../#/room/{room}") in [
            (preview("2222222222"), preview(room))[1] for _ in range(5)
        ]


def test_the_page_the_manifest_and_the_about_text_follow_the_settings(site):
    tags = Tags(site.get("/")[2])
    assert tags.graph["og:title"] == NAME and "b" not in tags.names
    manifest = json.loads(site.get("/manifest.webmanifest")[2])
    assert (manifest["name"], manifest["start_url"]) == (NAME, ".")
    for icon in manifest["icons"]:
        png = site.get(f"/{icon['src']}")[2]
        assert icon["sizes"] == f"{int.from_bytes(png[16:20])}x{int.from_bytes(png[20:24])}"
    assert "kept for 77 days" in site.get("/about.json")[2].decode()


@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16-le"), ("\r", "utf-16-be")]
)
def test_the_about_file_is_read_as_paragraphs_from_beside_the_config_file(tmp_path, end, encoding):
    text = "\ufeff\nCafé  \nline two\n \t\n\n<b>Next</b>\n".replace("\n", end)
    (tmp_path / "about.txt").write_bytes(text.encode(encoding))
    (tmp_path / "host.toml").write_text('site_about = "about.txt"')
    file = load_settings({}, {}, str(tmp_path / "host.toml")).site_about
    assert read_about(file) == ["Café\nline two", "<b>Next</b>"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Café".encode("cp1252"), "line 1 is not UTF-8"),
        ("Hall".encode("utf-16-le"), "UTF-8"),
        (b"{\\rtf1 Hall}", "plain text"),
        pytest.param(b"x" * 50_001, "shorten it", id="long"),
        (None, "cannot read"),
    ],
)
def test_an_unusable_about_file_is_refused_with_the_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "about.txt").write_bytes(content)
    with pytest.raises(BadSetting, match=cause):
        read_about(str(tmp_path / "about.txt"))


@pytest.mark.parametrize("url", ["example.org", "https://example.org/#/", "ftp://example.org"])
def test_a_bad_site_url_is_refused(url):
    with pytest.raises(BadSetting, match="--site-url"):
        load_settings({"site_url": url}, {}, None)


def test_the_hosts_link_leads_to_the_server_as_it_listens(server):
    lost = server.guest()
    (row,) = server.admin("link", lost.id)
    assert row["url"] == f"{server.http_url}/#/link/{row['link']}"
    assert server.guest(link=row["link"]).id == lost.id
    assert row["link"] not in server.log.read_text()


@pytest.mark.parametrize("path", ["/protocol.json", "/records/2222222222"])
def test_an_allowed_origin_may_read_without_cookies(site, server, path):
    for method in ("GET", "OPTIONS"):
        answers = [
            ask(asked, method, path, {"Origin": origin})[1]
            for asked, origin in ((site, FRIEND), (site, STRANGER), (server, STRANGER))
        ]
        assert [each["Access-Control-Allow-Origin"] for each in answers] == [FRIEND, None, "*"]
        for headers in answers:
            assert "Origin" in headers["Vary"] and "Access-Control-Allow-Credentials" not in headers
    status, headers, _ = ask(site, "OPTIONS", path, {"Origin": FRIEND})
    assert status == 204 and "Authorization" in headers["Access-Control-Allow-Headers"]


def test_a_refused_origin_is_logged_once(site):
    for _ in range(3):
        with Raw(site.port, {"Origin": STRANGER}) as page:
            assert page.status == 403
    (line,) = site.logged("refused a page whose origin is not in allowed_origins")
    assert (line["origin"], line["allowed_origins"]) == (STRANGER, [FRIEND])


@pytest.mark.parametrize(
    ("origin", "name", "secure"),
    [("http://[::1]:81", "patternhall81", ""), ("https://a.b", "__Secure-patternhall", "; Secure")],
)
def test_the_cookie_is_set_read_and_removed(site, origin, name, secure):
    token, page = site.guest().token, {"Patternhall-Page": origin}
    given = ask(site, "PUT", "/account/cookie", page | {"Authorization": f"Bearer {token}"})[1]
    assert given["Set-Cookie"] == (
        f"{name}={token}; Max-Age=34560000; HttpOnly; SameSite=Strict{secure}"
    )
    cookies = {"Cookie": f"x{name}={'a' * 40}; {name}={token}"}
    assert json.loads(ask(site, "GET", "/account/cookie", page | cookies)[2]) == {"token": token}
    assert "Max-Age=0" in ask(site, "DELETE", "/account/cookie", page)[1]["Set-Cookie"]
    odd = {"Authorization": f"Bearer {token}; Domain=example"}
    assert ask(site, "PUT", "/account/cookie", page | odd)[0] == 400


def test_the_cookie_serves_no_other_origin_and_opens_nothing_else(site):
    owner = site.guest()
    daily = owner.create(mode="daily")
    owner.act(daily, "give_up")
    sent = {"Cookie": f"patternhall={owner.token}", "Origin": FRIEND}
    for method, path, more, status in [
        ("GET", "/account/cookie", {}, 403),
        ("GET", "/account/cookie", PAGE | {"Sec-Fetch-Site": "same-site"}, 403),
        ("OPTIONS", "/account/cookie", {}, 405),
        ("GET", "/account/data", PAGE, 401),
    ]:
        answer = ask(site, method, path, sent | more)
        assert (answer[0], answer[1]["Access-Control-Allow-Origin"]) == (status, None)
    assert ask(site, "GET", f"/records/{daily}", sent)[0] == 403
    with Raw(site.port, sent) as page:
        assert page.hello().id != owner.id


def test_the_download_is_paid_for(site):
    asking = request("/account/data/0", {"Authorization": f"Bearer {site.guest().token}"})
    with Tcp(site.port, source="127.0.0.22") as client:
        statuses = [client.write(asking) and client.response()[0] for _ in range(60)]
    assert (statuses[0], set(statuses)) == (200, {200, 429})


def load_page(server, source, stack):
    """As a browser does, which keeps its six connections."""
    connections = [stack.enter_context(Tcp(server.port, source)) for _ in range(6)]
    for each in connections:
        each.write(request("/healthz"))
    return connections


def test_a_school_of_250_loads_the_page_at_once_and_gets_its_sockets(site):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack:
        pages = [load_page(site, "127.0.0.23", stack) for _ in range(250)]
        assert {each.response()[0] for page in pages for each in page} == {200}
        pupils = [stack.enter_context(Raw(site.port, source="127.0.0.23")) for _ in pages]
        assert {pupil.status for pupil in pupils} == {101}
        pupils[-1].hello().ok("ping")


@pytest.mark.parametrize("sources", [["127.0.0.4"] * 20, [f"127.0.1.{n}" for n in range(1, 60)]])
def test_idle_connections_give_way_at_one_address_and_in_all(serve, sources):
    server = serve("--connections 3 --connections-per-address 3")
    with ExitStack() as stack:
        player = stack.enter_context(Raw(server.port, source=sources[0])).hello()
        pages = []
        for source in sources:
            pages.append(load_page(server, source, stack))
            assert [each.response()[0] for each in pages[-1]] == [200] * 6
        assert pages[0][0].response()[0] is None
        player.ok("ping")
