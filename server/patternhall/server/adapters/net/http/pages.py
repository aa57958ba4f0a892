"""The host's site: the web client's one page, its manifest, and the text of its About screen."""

from collections.abc import Mapping, Sequence
from html import escape
from string import Template

import msgspec

from patternhall.server.adapters.net.http import preloads
from patternhall.server.adapters.net.http.exchange import Route
from patternhall.server.adapters.net.http.static_files import WEB, StaticFile, StaticFiles
from patternhall.server.base.clock import DAY_MS
from patternhall.server.config.settings import Settings
from patternhall.server.store import reports

HTML = "text/html; charset=utf-8"
PITCH = "Play pattern games alone, against the AI or with friends. No sign-up."
PICTURE = "static/icon-512.png"
PAPER = "#f5f0e6"


def routes(settings: Settings, about: Sequence[str], static: StaticFiles) -> list[Route]:
    about_json = msgspec.json.encode({"about": about, "stored": what_is_stored(settings)})
    manifest = msgspec.json.encode(_manifest(settings))
    return [
        Route("/", StaticFile(_index(settings, static), HTML).serve),
        Route(r"/about\.json", StaticFile(about_json, "application/json").serve),
        Route(r"/manifest\.webmanifest", StaticFile(manifest, "application/manifest+json").serve),
    ]


def template(name: str) -> Template:
    return Template((WEB / name).read_text("utf-8"))


def fill(page: Template, texts: Mapping[str, str], **markup: str) -> bytes:
    """Fill in a template. Every one of the texts is escaped."""
    return page.substitute({name: escape(text) for name, text in texts.items()}, **markup).encode()


def what_is_stored(settings: Settings) -> list[str]:
    """The paragraphs that tell players what the site stores.

    Keep this true to `store/personal_data.py` and `retention.py`.
    """
    way_back_days = settings.record_days and max(settings.guest_days, settings.record_days)
    return [
        "This site stores your player's name, when it was made and last here, its ratings and "
        "Daily results, the moves of its games, its tournaments, the players it blocked, reports "
        "by or about it, and what moderators did about it. It asks for no e-mail address and has "
        "no trackers.",
        "To know you again, it keeps a secret in this browser's storage and in one cookie. The "
        "server has only hashes of your secrets, and the public half of each passkey. Your network "
        "address is used to limit abuse. It can appear in the host's log, and is stored if the "
        "host bans it.",
        "It keeps your latest news, such as who declined a challenge. If you switch notifications "
        "on, it stores the address that your browser's maker gives this device, and sends them "
        "there, encrypted. The maker learns when you get one, and not what it says.",
        f"A finished game is kept {_kept(settings.record_days, 'after its end')}, as are "
        "tournaments and the moderators' log. A saved game is kept "
        f"{_kept(settings.saved_game_days, 'after it was last opened')}, and a report for "
        f"{reports.KEPT_MS // DAY_MS} days. A player with no stored game, rating, Daily result, "
        f"tournament or role is erased after {settings.guest_days} days away. With a passkey or a "
        f"recovery code they are kept {_kept(way_back_days, 'after their last visit')}. On your "
        "page you can download your data, or delete your player. Its games then stay for their "
        "time, without its name. The host's backups may last longer.",
    ]


def _kept(days: int | None, since: str) -> str:
    return f"for {days} days {since}" if days else "without a time limit"


def _index(settings: Settings, static: StaticFiles) -> bytes:
    site = {
        "name": settings.site_name,
        "welcome": settings.site_welcome or "",
        "contact": settings.site_contact or "",
        "origins": settings.allowed_origins,
        "push": bool(settings.push_services),
        "message_bytes": settings.message_bytes,
    }
    texts = {
        "static": static.folder,
        "name": settings.site_name,
        "description": settings.site_welcome or PITCH,
        "picture": (settings.site_url or "") + PICTURE,
        "site": msgspec.json.encode(site).decode(),
    }
    return fill(template("index.html"), texts, preloads=preloads.links(static.folder))


def _manifest(settings: Settings) -> dict[str, object]:
    return {
        "name": settings.site_name,
        "short_name": settings.site_name,
        "description": settings.site_welcome or PITCH,
        "start_url": ".",
        "scope": ".",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": [
            {
                "src": f"static/icon-{size}.png",
                "sizes": f"{size}x{size}",
                "type": "image/png",
                "purpose": "any maskable",
            }
            for size in (192, 512)
        ],
    }
