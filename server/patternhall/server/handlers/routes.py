"""Which function serves each request. Those not listed here go to their room."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from patternhall.protocol import requests as ask
from patternhall.server.handlers import finding, identity, past, standings
from patternhall.server.handlers.identity import Reply

if TYPE_CHECKING:
    from patternhall.server.session import Session

HANDLERS: dict[type[ask.Request], Callable[["Session", Any, Reply], Awaitable[None]]] = {
    ask.Hello: identity.hello,
    ask.Ping: identity.ping,
    ask.Rename: identity.rename,
    ask.Link: identity.link,
    ask.ReplaceToken: identity.replace_token,
    ask.DeletePlayer: identity.delete_player,
    ask.Create: finding.create,
    ask.Lobby: finding.lobby,
    ask.LeaveLobby: finding.leave_lobby,
    ask.Queue: finding.queue,
    ask.Unqueue: finding.unqueue,
    ask.Profile: standings.profile,
    ask.Leaderboard: standings.leaderboard,
    ask.Daily: standings.daily,
    ask.History: past.history,
    ask.Replay: past.replay,
    ask.Review: past.review,
}

UNORDERED = (ask.Review,)
"""These take seconds and change nothing, so later requests do not wait for them."""
