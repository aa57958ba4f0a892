"""A game through each feature, in this process, on servers that the test has started."""

import asyncio
from collections import defaultdict
from types import SimpleNamespace

from patternhall.tools.soak.game import Game
from patternhall.tools.soak.plans import MODE_NAMED, Contender, Plan, Settings
from patternhall.tools.soak.violation import FEATURES
from tests.soak.running import context_for

BUGS = (
    "lobby_that_never_pushes quick_match_told_to_one_player rematch_in_a_room_for_each "
    "hint_that_leaves_no_mark challenge_that_nobody_hears wrong_standings"
)
SIGNS = {
    "lobby": "for the lobby to list room",
    "quick-match": "told of their match",
    "rematch": "were sent to",
    "hint": "not marked as assisted",
    "challenge": "the challenged player to be told",
    "tournament": "but we count",
}
UNHEARD = ("lobby", "quick-match", "challenge")
"""Their bugs show as a wait that never ends."""


def play_each(urls, time_scale, monkeypatch, impatient=()):
    """Plays a game through each feature, and gives the violations by feature."""
    monkeypatch.setattr("patternhall.tools.soak.bot.ODD_MOVES", {})
    monkeypatch.setattr("patternhall.tools.soak.participant.HINT_CHANCE", 1)
    target = SimpleNamespace(url=lambda rng: rng.choice(urls), assign=lambda *_: None)

    async def play(feature):
        settings = Settings(1, None, 1, 1, {}, patience_s=3 if feature in impatient else 90)
        context = context_for(settings, target, time_scale)
        context.lag.note(0, float("inf"))
        seats = Contender("bot", "easy"), Contender("ai" if feature == "hint" else "bot", "easy")
        plan = Plan(1, MODE_NAMED["duel"], {}, seats, False, True, feature)
        return feature, (
            await Game(context, plan, defaultdict(context.guests.new)).play()
        ).violations

    async def play_all():
        found = await asyncio.gather(*(play(f) for f in FEATURES if f not in impatient))
        return dict(found + await asyncio.gather(*map(play, impatient)))

    return asyncio.run(play_all())


def assert_each_bug_is_caught(urls, time_scale, monkeypatch):
    for feature, violations in play_each(urls, time_scale, monkeypatch, UNHEARD).items():
        assert [check for check, _ in violations] == [feature], violations
        assert SIGNS[feature] in violations[0].detail
