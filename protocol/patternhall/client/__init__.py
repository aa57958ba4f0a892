"""The Python client. Its manual is docs/python-client.md."""

from patternhall.client.blocking import run
from patternhall.client.client import Client
from patternhall.client.connecting import connect
from patternhall.client.errors import ClientError, Disconnected, Refused
from patternhall.client.online import stay_online
from patternhall.client.online_bot import Offer
from patternhall.client.room import Room
from patternhall.client.tournament import Tournament
from patternhall.protocol.catalogue import Action
from patternhall.protocol.hidden_patterns import Answer, End, GiveUp, Pass, RunUpdate, ShowUpdate
from patternhall.protocol.pattern_king import (
    Burn,
    DrawGoal,
    DrawTile,
    Finish,
    KingUpdate,
    PickGoal,
    Place,
    Restart,
)
from patternhall.protocol.pushes import Update

__all__ = [
    "Action",
    "Answer",
    "Burn",
    "Client",
    "ClientError",
    "Disconnected",
    "DrawGoal",
    "DrawTile",
    "End",
    "Finish",
    "GiveUp",
    "KingUpdate",
    "Offer",
    "Pass",
    "PickGoal",
    "Place",
    "Refused",
    "Restart",
    "Room",
    "RunUpdate",
    "ShowUpdate",
    "Tournament",
    "Update",
    "connect",
    "run",
    "stay_online",
]
