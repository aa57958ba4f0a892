"""Every setting of `serve`, with its default and its meaning.

Flags, environment variables, the config file, `--help` and the tables of docs/settings.md are all
made from this one list. Run `make generate` after a change.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

LIFTED = 10**9
OFF = "off"


def _about(
    text: str, least: float | None = None, most: float | None = None, *, more: str = ""
) -> Meta:
    """Describe a setting. `more` is for the manual alone."""
    return Meta(description=text, ge=least, le=most, extra={"more": more})


def _limit(
    text: str, *, lifted: bool = False, least: int = 1, beyond: str = "Error", more: str = ""
) -> Meta:
    """Describe a limit. `beyond` is what a client gets for passing it."""
    extra = {"lifted": lifted, "beyond": beyond, "more": more}
    return Meta(description=text, ge=least, le=LIFTED, extra=extra)


Port = Annotated[int, Meta(ge=0, le=65535)]
Line = Annotated[str, Meta(max_length=300)]
Days = Annotated[int, Meta(ge=1, le=36500)]


class Settings(Struct, frozen=True, kw_only=True):
    host: Annotated[str, _about("address to listen on; 0.0.0.0 or :: for all")] = "127.0.0.1"
    port: Annotated[Port, _about("port of the web client and the socket; 0 picks one")] = 8080
    metrics_port: Annotated[
        Port | None,
        _about("port that serves /metrics; off if unset", more="It asks for no password"),
    ] = None
    metrics_host: Annotated[str, _about("address of the metrics port")] = "127.0.0.1"
    data: Annotated[
        str | None,
        _about(
            "data folder; the user's own if unset",
            more="On Linux that is `~/.local/share/patternhall`, and on macOS "
            "`~/Library/Application Support/patternhall`",
        ),
    ] = None
    backups: Annotated[
        str | None,
        _about(
            "folder for the daily backups, or off; if unset, backups in the data folder",
            more="See [Backups](hosting.md#backups)",
        ),
    ] = None
    database: Annotated[
        str | None, _about("PostgreSQL, as postgresql://…, in place of SQLite in the data folder")
    ] = None
    redis: Annotated[
        str | None,
        _about(
            "Redis, as redis://…; with --database, makes this a node of a cluster",
            more="See [Cluster](cluster.md)",
        ),
    ] = None
    lease_seconds: Annotated[
        float, _about("silence after which a node's rooms go to the other nodes", 1, 60)
    ] = 5.0
    workers: Annotated[
        Annotated[int, Meta(ge=0, le=1024)] | None,
        _about("AI worker processes; if unset, one per spare core, from 2 to 8"),
    ] = None
    time_scale: Annotated[
        float, _about("run game clocks this many times faster, for tests", 0.01, 1_000_000)
    ] = 1.0
    unlimited: Annotated[
        bool,
        _about(
            "lift the rate, per-address and per-player limits, for load tests",
            more="Never use it on a public server",
        ),
    ] = False
    trusted_proxies: Annotated[
        tuple[str, ...],
        _about(
            "addresses or networks whose X-Forwarded-For is believed",
            more="A network is written as `10.0.0.0/8`",
        ),
    ] = ()
    allowed_origins: Annotated[
        tuple[str, ...],
        _about(
            "sites whose pages may connect, as https://host; any if empty",
            more="List your own too. Programs that send no `Origin` always pass",
        ),
    ] = ()
    push_services: Annotated[
        tuple[str, ...],
        _about(
            "push services that notifications may be sent to, as https://host",
            more="See [Notifications](site.md#notifications)",
        ),
    ] = (
        "https://fcm.googleapis.com",
        "https://updates.push.services.mozilla.com",
        "https://*.push.apple.com",
        "https://*.notify.windows.com",
    )
    blocked_words: Annotated[
        str | None,
        _about("file of words that no new name may have", more="See [Names](moderating.md#names)"),
    ] = None
    site_name: Annotated[
        Annotated[str, Meta(max_length=60)],
        _about("the site's name, on its pages and in previews", more="See [Your site](site.md)"),
    ] = "Patternhall"
    site_welcome: Annotated[Line | None, _about("a line at the top of the home page")] = None
    site_contact: Annotated[
        Line | None,
        _about(
            "how players can reach the host",
            more="Shown in the footer, on the About page and to a banned player",
        ),
    ] = None
    site_about: Annotated[str | None, _about("UTF-8 text file for the About page")] = None
    site_url: Annotated[
        str | None, _about("the site's public address, for `admin link`, previews and QR codes")
    ] = None
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        _about("least severe log line to write", more="`debug` logs room codes"),
    ] = "info"

    message_bytes: Annotated[int, _limit("size of one request", least=256, beyond="Close 1009")] = (
        4096
    )
    messages_per_second: Annotated[
        int,
        _limit(
            "frames of any kind on one connection; 5 s may come at once",
            lifted=True,
            beyond="Error; close 1008 at 20 seconds' worth",
        ),
    ] = 100
    address_messages_per_second: Annotated[
        int,
        _limit(
            "frames from one address; 5 s may come at once",
            lifted=True,
            beyond="Error; close 1008 if it goes unheeded",
        ),
    ] = 2000
    moves_per_second: Annotated[
        int,
        _limit(
            "requests to rooms by one player; 10 s may come at once",
            lifted=True,
            more="A request that causes more work counts more than once",
        ),
    ] = 100
    address_moves_per_second: Annotated[
        int, _limit("requests to rooms from one address; 10 s may come at once", lifted=True)
    ] = 300
    pending_requests: Annotated[int, _limit("requests waiting on one connection", lifted=True)] = (
        1024
    )
    send_buffer_bytes: Annotated[
        int,
        _limit(
            "unread output before a client is cut off",
            least=65536,
            beyond="The connection is dropped",
        ),
    ] = 1 << 20
    connections: Annotated[
        int,
        _limit(
            "connections in all",
            beyond="Error, then close 1013",
            more="Lowered to fit the limit on open files",
        ),
    ] = 20_000
    connections_per_address: Annotated[
        int, _limit("connections from one address", lifted=True, beyond="Error, then close 1013")
    ] = 256
    address_connections_per_minute: Annotated[
        int,
        _limit(
            "new connections and repeated hellos from one address",
            lifted=True,
            beyond="Error; a new socket is then closed with 1013",
        ),
    ] = 1500
    new_players_per_hour: Annotated[int, _limit("new guests from one address", lifted=True)] = 500
    rooms_per_player: Annotated[int, _limit("unfinished rooms of one player", lifted=True)] = 50
    ai_games_per_player: Annotated[int, _limit("of those, rooms with an AI seat", lifted=True)] = 20
    new_rooms_per_minute: Annotated[int, _limit("rooms that one player opens", lifted=True)] = 120
    address_rooms_per_minute: Annotated[
        int, _limit("rooms that one address opens; more AI seats count more", lifted=True)
    ] = 1000
    rooms_per_address: Annotated[
        int,
        _limit(
            "unfinished rooms that one address keeps in memory or follows",
            lifted=True,
            more="A connection may always follow 3, and a player open 1",
        ),
    ] = 2000
    entries_per_room: Annotated[
        int,
        _limit(
            "moves and changes of seat in one game or attempt",
            lifted=True,
            more="A seat may always make 500 moves",
        ),
    ] = 10_000
    rooms_per_connection: Annotated[
        int,
        _limit(
            "unfinished rooms that one connection follows",
            lifted=True,
            more="The oldest finished one gives way",
        ),
    ] = 200
    spectators_per_room: Annotated[int, _limit("spectators of one room", lifted=True)] = 2000
    wrong_codes_per_minute: Annotated[
        int,
        _limit(
            "unknown room or link codes from one address", lifted=True, beyond="Error, or HTTP 429"
        ),
    ] = 120
    queries_per_minute: Annotated[
        int,
        _limit(
            "look-ups and account changes by one player; records by one address",
            lifted=True,
            beyond="Error, or HTTP 429",
            more="A rename, or a long replay, counts more than once",
        ),
    ] = 300
    address_queries_per_minute: Annotated[
        int,
        _limit(
            "look-ups and account changes from one address",
            lifted=True,
            beyond="Error, or HTTP 429",
        ),
    ] = 6000
    aids_per_minute: Annotated[
        int, _limit("hints and pars for one player; a review counts as 5", lifted=True)
    ] = 30
    tournaments_per_player: Annotated[
        int, _limit("unfinished tournaments that one player organises", lifted=True)
    ] = 5
    tournaments_per_address: Annotated[
        int, _limit("unfinished tournaments from one address", lifted=True)
    ] = 20
    entries_per_player: Annotated[
        int, _limit("unfinished tournaments that one player is entered in", lifted=True)
    ] = 20
    new_tournaments_per_hour: Annotated[
        int, _limit("tournaments created from one address", lifted=True)
    ] = 20
    live_tournaments: Annotated[
        int,
        _limit(
            "unfinished tournaments in all",
            lifted=True,
            more="Once a third are taken, a new one must start within 6 hours",
        ),
    ] = 1000
    tournament_entrants: Annotated[
        int, _limit("entrants of one tournament", least=2, beyond="`room_full`")
    ] = 128
    tournament_rounds: Annotated[
        int, _limit("rounds of one tournament", beyond="`malformed`, or `room_full`")
    ] = 31
    challenges_per_minute: Annotated[int, _limit("challenges by one player", lifted=True)] = 10
    challenges_per_address: Annotated[
        int, _limit("challenges from one address in a minute", lifted=True)
    ] = 120
    open_challenges: Annotated[
        int,
        _limit("open challenges to one player from one address", lifted=True),
    ] = 5
    phrases_per_minute: Annotated[int, _limit("phrases that one player says", lifted=True)] = 6
    address_aids_per_minute: Annotated[
        int, _limit("hints, pars and reviews for one address", lifted=True)
    ] = 1000
    reports_per_hour: Annotated[int, _limit("reports of players from one address", lifted=True)] = (
        30
    )
    address_http_per_minute: Annotated[
        int,
        _limit(
            "HTTP requests from one address",
            lifted=True,
            beyond="HTTP 429, after 2 s",
            more="A first visit makes about 100",
        ),
    ] = 30_000
    http_body_bytes: Annotated[
        int, _limit("size of an HTTP request's body", least=0, beyond="HTTP 413")
    ] = 4096
    handshake_seconds: Annotated[
        int, _limit("time to send an HTTP request or handshake", beyond="HTTP 408")
    ] = 10
    hello_seconds: Annotated[
        int, _limit("time from the handshake to a good hello", beyond="Close 1008")
    ] = 10
    live_rooms: Annotated[
        int,
        _limit(
            "rooms in memory before new games are refused",
            beyond="Error, for new games only",
            more="Finished ones give way",
        ),
    ] = 50_000
    store_lag_ms: Annotated[
        int,
        _limit(
            "wait for a commit before new games are refused", beyond="Error, for new games only"
        ),
    ] = 2000
    ai_lag_ms: Annotated[
        int,
        _limit(
            "wait for a worker before new AI games are refused",
            beyond="Error, for new AI games and aids only",
        ),
    ] = 3000

    saved_game_days: Annotated[
        Days | None, _about("delete a saved game that nobody has opened for this long")
    ] = None
    record_days: Annotated[
        Days | None,
        _about(
            "delete a finished game after this long",
            more="Its record and its line in the history go with it, and so do finished "
            "tournaments. Ratings and Daily results stay",
        ),
    ] = None
    guest_days: Annotated[
        int,
        _about(
            "keep an unseen guest who owns nothing this long",
            1,
            36500,
            more="A game, rating, Daily result, tournament or role keeps them. A passkey or a "
            "recovery code keeps them as long as a finished game",
        ),
    ] = 30

    def effective(self) -> "Settings":
        """These settings with `unlimited` applied."""
        lifted = {
            name: LIFTED for name, about in ABOUT.items() if (about.extra or {}).get("lifted")
        }
        return structs.replace(self, **lifted) if self.unlimited else self


ABOUT: dict[str, Meta] = {
    name: hint.__metadata__[-1] for name, hint in Settings.__annotations__.items()
}
LIMITS = tuple(name for name, about in ABOUT.items() if "beyond" in (about.extra or {}))
RETENTION = tuple(name for name in ABOUT if name.endswith("_days") and name not in LIMITS)
