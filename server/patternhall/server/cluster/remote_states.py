"""The states of a `RemoteRoom`'s viewers and calls, and every way from one to another.

The remote room itself is either seeking an owner, when calls wait, or bound to one by a stream.
"""

from typing import Literal

Following = Literal[
    "outside",  # It is sent no updates.
    "cut_off",  # It follows the room, but the present owner has not been asked to let it.
    "following",
    "rejoined",  # Its next update comes only because the owner is new, and may hold no news.
]

Trigger = Literal[
    "invited",
    "accepted",  # The owner says that it follows.
    "dropped",  # It left, or the owner or the store says that it cannot follow.
    "owner_lost",
    "rejoin_sent",
    "rejoin_answered",
    "told",  # It was sent an update, or the reply to a call of its own.
]

TRANSITIONS: dict[Following, dict[Trigger, Following]] = {
    "outside": {"invited": "cut_off", "accepted": "following"},
    "cut_off": {"rejoin_sent": "following", "accepted": "following", "dropped": "outside"},
    "following": {
        "invited": "cut_off",
        "owner_lost": "cut_off",
        "rejoin_answered": "rejoined",
        "dropped": "outside",
    },
    "rejoined": {
        "invited": "cut_off",
        "owner_lost": "cut_off",
        "told": "following",
        "dropped": "outside",
    },
}
"""A trigger that is not listed changes nothing."""

CallState = Literal[
    "fresh",  # No earlier owner has acted on it. It is doubted if one is lost that may have.
    "doubted",  # A refusal may then only mean that it has taken effect already.
    "rejoin",  # Made by the node. The client hears only the update, and it ends with its owner.
]
