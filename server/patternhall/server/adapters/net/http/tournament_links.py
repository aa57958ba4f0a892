"""How a tournament is named outside the site: in a preview, a calendar or a QR code."""

import re
from datetime import datetime, timedelta, timezone

from patternhall.engine.catalogue import NAMES
from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import TournamentListing
from patternhall.server.adapters.net.http.exchange import Request
from patternhall.server.base import ids
from patternhall.server.config.settings import Settings
from patternhall.server.rooms.recovery import no_room
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments.pages import listings

_SITE = re.compile(r"https?://[\w.:\[\]%~/-]{1,200}/", re.ASCII)


def read_listing(sql: Sql, code: str) -> tuple[TournamentListing, int]:
    """Read a tournament's listing and its version, or raise Refusal."""
    rows = tournaments.summaries(sql, [code] if ids.is_room_code(code) else [])
    if not rows:
        raise no_room()
    return listings(sql, rows)[0], rows[0].version


def link_to(settings: Settings, request: Request, code: str) -> str:
    """Give a tournament's whole link, or raise Refusal.

    Without `site_url`, the site is where the asking page says, or else where the request went.
    """
    scheme = "https" if request.header("X-Forwarded-Proto") == "https" else "http"
    seen = request.header("Patternhall-Site") or f"{scheme}://{request.header('Host')}/"
    if not (settings.site_url or _SITE.fullmatch(seen)):
        raise Refusal("malformed", "the request names no site: send a Host header")
    return f"{settings.site_url or seen}t/{code}"


def game_title(game: str, way: str) -> str:
    return f"{NAMES.get(game, game)} · {way.replace('-', ' ').title()}"


def kind_of(about: TournamentListing) -> str:
    return f"{game_title(about.game, about.format)} tournament"


def start_in_words(about: TournamentListing) -> str | None:
    """Write the start time in the organiser's zone, as a chat app tells us nothing of its own."""
    if about.starts_at is None:
        return None
    zone = timezone(timedelta(minutes=about.utc_offset_minutes))
    start = datetime.fromisoformat(about.starts_at).astimezone(zone)
    return f"{start:%A} {start.day} {start:%B %Y, %H:%M %Z}"
