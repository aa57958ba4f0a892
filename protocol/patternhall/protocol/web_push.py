"""Web Push: notifications for a player who has no page in view."""

from typing import Annotated

from msgspec import Meta

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Request
from patternhall.protocol.values import SECRET, Word

Endpoint = Annotated[str, Meta(max_length=2048), SECRET]


class PushKey(Request, tag="push_key", frozen=True):
    """Get the `applicationServerKey` that a browser needs to subscribe. Reply: ServerPushKey."""


class SubscribePush(Request, tag="subscribe_push", frozen=True):
    """Have this device notified, with what `PushSubscription.toJSON()` gives.

    An endpoint outside the host's push services gets `forbidden`. A subscription ends with its
    token, and you can have 10. Reply: Ok.
    """

    endpoint: Endpoint
    p256dh: Annotated[Word, SECRET]
    auth: Annotated[Word, SECRET]
    site: Word | None = None
    """The page's origin, which the push service is given as the sender."""


class UnsubscribePush(Request, tag="unsubscribe_push", frozen=True):
    """End a subscription. Reply: Ok."""

    endpoint: Endpoint


class InView(Request, tag="in_view", frozen=True):
    """Say whether the player can see this connection's page.

    A page in view holds back notifications, and each connection starts as one. Reply: Ok.
    """

    visible: bool


class ServerPushKey(Ok, tag="ok", frozen=True):
    key: str


REPLIES: dict[type[Request], type[Ok]] = {
    PushKey: ServerPushKey,
    SubscribePush: Ok,
    UnsubscribePush: Ok,
    InView: Ok,
}
