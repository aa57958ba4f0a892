"""A connection that follows its agenda, and the check that it shows what a fresh one would."""

FIELDS = "games", "offers", "search", "tournaments", "news"


def follow(client):
    client.ok("agenda", follow=True)
    return client


def versions(client):
    return [message for message in client.heard if "offers" in message]


def timeless(value):
    """An agenda with only whether each time is there."""
    if isinstance(value, list):
        return [timeless(item) for item in value]
    if isinstance(value, dict):
        return {k: v is not None if k.endswith("_ms") else timeless(v) for k, v in value.items()}
    return value


def shown(clock, client):
    """The agenda that a follower has after a second, which must equal one that is asked for."""
    clock.advance(1)
    pushed = versions(client)[-1]
    fresh = client.ok("agenda")
    client.heard.remove(fresh)
    for field in FIELDS:
        assert timeless(pushed[field]) == timeless(fresh[field]), field
    return fresh


def news(clock, client, *fields):
    return [tuple(it[f] for f in ("kind", *fields)) for it in shown(clock, client)["news"]]
