"""Which function serves each request. Those not listed here go to their room."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from patternhall.protocol import requests as ask
from patternhall.server.handlers import history, identity, matchmaking, rankings
from patternhall.server.handlers.identity import Reply

if TYPE_CHECKING:
    from patternhall.server.sessions.session import Session

HANDLERS: dict[type[ask.Request], Callable[["Session", Any, Reply], Awaitable[None]]] = {
    ask.Hello: identity.hello,
    ask.Ping: identity.ping,
    ask.Rename: identity.rename,
    ask.Link: identity.link,
    ask.ReplaceToken: identity.replace_token,
    ask.DeletePlayer: identity.delete_player,
    ask.Create: matchmaking.create,
    ask.Lobby: matchmaking.lobby,
    ask.LeaveLobby: matchmaking.leave_lobby,
    ask.Queue: matchmaking.queue,
    ask.Unqueue: matchmaking.unqueue,
    ask.Profile: rankings.profile,
    ask.Leaderboard: rankings.leaderboard,
    ask.Daily: rankings.daily,
    ask.History: history.history,
    ask.Replay: history.replay,
    ask.Review: history.review,
}

UNORDERED = (ask.Review,)
"""These take seconds and change nothing, so later requests do not wait for them."""
