"""Every game without a server, for bots that search or train. Its manual is docs/offline.md."""

from patternhall.engine.mode import Illegal
from patternhall.offline.game import Game
from patternhall.offline.players import player

__all__ = ["Game", "Illegal", "player"]
