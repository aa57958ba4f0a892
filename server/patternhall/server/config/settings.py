"""Every setting of `serve`, with its default and its meaning.

Flags, environment variables, the config file and `--help` are all made from this one list.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

LIFTED = 10**9


def _about(text: str, least: float | None = None, most: float | None = None) -> Meta:
    return Meta(description=text, ge=least, le=most)


def _limit(text: str, *, lifted: bool = False, least: int = 1) -> Meta:
    return Meta(description=text, ge=least, le=LIFTED, extra={"limit": True, "lifted": lifted})


Port = Annotated[int, Meta(ge=0, le=65535)]
Line = Annotated[str, Meta(max_length=300)]


class Settings(Struct, frozen=True, kw_only=True):
    host: Annotated[str, _about("address to listen on; 0.0.0.0 or :: for all")] = "127.0.0.1"
    port: Annotated[Port, _about("port of the web client and the socket; 0 picks one")] = 8080
    metrics_port: Annotated[Port | None, _about("port that serves /metrics; off if unset")] = None
    metrics_host: Annotated[str, _about("address of the metrics port")] = "127.0.0.1"
    data: Annotated[str | None, _about("data folder; the user's own if unset")] = None
    database: Annotated[
        str | None, _about("PostgreSQL, as postgresql://…, in place of SQLite in the data folder")
    ] = None
    redis: Annotated[
        str | None, _about("Redis, as redis://…; with --database, makes this a node of a cluster")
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
        bool, _about("lift the rate, per-address and per-player limits, for load tests")
    ] = False
    trusted_proxies: Annotated[
        tuple[str, ...], _about("addresses or networks whose X-Forwarded-For is believed")
    ] = ()
    allowed_origins: Annotated[
        tuple[str, ...], _about("sites whose pages may connect, as https://host; any if empty")
    ] = ()
    blocked_words: Annotated[str | None, _about("file of words that no new name may have")] = None
    site_name: Annotated[
        Annotated[str, Meta(max_length=60)], _about("the site's name, on its pages and in previews")
    ] = "Patternhall"
    site_welcome: Annotated[Line | None, _about("a line at the top of the home page")] = None
    site_contact: Annotated[Line | None, _about("how players can reach the host")] = None
    site_about: Annotated[str | None, _about("UTF-8 text file for the About page")] = None
    site_url: Annotated[
        str | None, _about("the site's public address, for `admin link` and pictures in previews")
    ] = None
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], _about("least severe log line to write")
    ] = "info"

    message_bytes: Annotated[int, _limit("size of one request", least=256)] = 4096
    messages_per_second: Annotated[
        int, _limit("frames of any kind on one connection; 5 s may come at once", lifted=True)
    ] = 100
    address_messages_per_second: Annotated[
        int, _limit("frames from one address; 5 s may come at once", lifted=True)
    ] = 2000
    moves_per_second: Annotated[
        int, _limit("requests to rooms by one player; 10 s may come at once", lifted=True)
    ] = 100
    address_moves_per_second: Annotated[
        int, _limit("requests to rooms from one address; 10 s may come at once", lifted=True)
    ] = 300
    pending_requests: Annotated[int, _limit("requests waiting on one connection", lifted=True)] = (
        1024
    )
    send_buffer_bytes: Annotated[
        int, _limit("unread output before a client is cut off", least=65536)
    ] = 1 << 20
    connections: Annotated[int, _limit("connections in all")] = 20_000
    connections_per_address: Annotated[int, _limit("connections from one address", lifted=True)] = (
        256
    )
    address_connections_per_minute: Annotated[
        int, _limit("new connections and repeated hellos from one address", lifted=True)
    ] = 1500
    new_players_per_hour: Annotated[int, _limit("new guests from one address", lifted=True)] = 500
    rooms_per_player: Annotated[int, _limit("unfinished rooms of one player", lifted=True)] = 50
    ai_games_per_player: Annotated[int, _limit("of those, rooms with an AI seat", lifted=True)] = 20
    new_rooms_per_minute: Annotated[int, _limit("rooms that one player opens", lifted=True)] = 120
    address_rooms_per_minute: Annotated[
        int, _limit("rooms that one address opens; more AI seats count more", lifted=True)
    ] = 1000
    rooms_per_address: Annotated[
        int, _limit("unfinished rooms that one address keeps in memory or follows", lifted=True)
    ] = 2000
    entries_per_room: Annotated[
        int, _limit("moves and changes of seat in one game or attempt", lifted=True)
    ] = 10_000
    rooms_per_connection: Annotated[
        int, _limit("unfinished rooms that one connection follows", lifted=True)
    ] = 200
    spectators_per_room: Annotated[int, _limit("spectators of one room", lifted=True)] = 2000
    wrong_codes_per_minute: Annotated[
        int, _limit("unknown room or link codes from one address", lifted=True)
    ] = 120
    queries_per_minute: Annotated[
        int,
        _limit("look-ups and account changes by one player; records by one address", lifted=True),
    ] = 300
    address_queries_per_minute: Annotated[
        int, _limit("look-ups and account changes from one address", lifted=True)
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
    live_tournaments: Annotated[int, _limit("unfinished tournaments in all", lifted=True)] = 1000
    tournament_entrants: Annotated[int, _limit("entrants of one tournament", least=2)] = 128
    tournament_rounds: Annotated[int, _limit("rounds of one tournament")] = 31
    challenges_per_minute: Annotated[int, _limit("challenges by one player", lifted=True)] = 10
    challenges_per_address: Annotated[
        int, _limit("challenges from one address in a minute", lifted=True)
    ] = 120
    phrases_per_minute: Annotated[int, _limit("phrases that one player says", lifted=True)] = 6
    address_aids_per_minute: Annotated[
        int, _limit("hints, pars and reviews for one address", lifted=True)
    ] = 1000
    reports_per_hour: Annotated[int, _limit("reports of players from one address", lifted=True)] = (
        30
    )
    address_http_per_minute: Annotated[
        int, _limit("HTTP requests from one address", lifted=True)
    ] = 30_000
    http_body_bytes: Annotated[int, _limit("size of an HTTP request's body", least=0)] = 4096
    handshake_seconds: Annotated[int, _limit("time to send an HTTP request or handshake")] = 10
    hello_seconds: Annotated[int, _limit("time from the handshake to a good hello")] = 10
    live_rooms: Annotated[int, _limit("rooms in memory before new games are refused")] = 50_000
    store_lag_ms: Annotated[int, _limit("wait for a commit before new games are refused")] = 2000
    ai_lag_ms: Annotated[int, _limit("wait for a worker before new AI games are refused")] = 3000

    saved_game_days: Annotated[int, _about("keep an untouched saved game this long", 1, 36500)] = 90
    record_days: Annotated[int, _about("keep a finished game this long", 1, 36500)] = 365
    guest_days: Annotated[
        int, _about("keep an unseen guest with no stored game this long", 1, 36500)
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
LIMITS = tuple(name for name, about in ABOUT.items() if about.extra)
