"""The Python client. Its manual is docs/python-client.md."""

from patternhall.client.blocking import run
from patternhall.client.client import Client, connect
from patternhall.client.errors import ClientError, Disconnected, Refused
from patternhall.client.room import Room
from patternhall.protocol.actions import (
    Action,
    Answer,
    Burn,
    DrawGoal,
    DrawTile,
    End,
    Finish,
    GiveUp,
    Pass,
    PickGoal,
    Place,
    Restart,
)
from patternhall.protocol.pushes import Update
from patternhall.protocol.updates import KingUpdate, RunUpdate, ShowUpdate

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
    "Pass",
    "PickGoal",
    "Place",
    "Refused",
    "Restart",
    "Room",
    "RunUpdate",
    "ShowUpdate",
    "Update",
    "connect",
    "run",
]
