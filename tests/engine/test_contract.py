"""What every mode in the catalogue promises the room. A game describes itself in `support/`."""

from functools import cache
from itertools import pairwise
from random import Random
from typing import get_args

import msgspec
import pytest

from patternhall.engine.catalogue import MODES
from patternhall.engine.match import Match, seen_by
from patternhall.engine.mode import BadOptions, Illegal, Restorable
from patternhall.protocol.catalogue import Action
from patternhall.protocol.record import RecordMove
from patternhall.protocol.values import Result
from tests.engine.games import MAX_MOVES, play_randomly, support, updates, visible

SEEDS = range(10)
CUTS_PER_GAME = 3
ACTION_TYPES = {action.__struct_config__.tag for action in get_args(Action)}
RESTORABLE = [key for key, mode in MODES.items() if isinstance(mode, Restorable)]

played = cache(play_randomly)


@pytest.fixture(params=MODES, ids="/".join)
def mode(request):
    return MODES[request.param]


@pytest.fixture
def games(mode):
    return [played(mode, seed)[0] for seed in SEEDS]


def stored(value):
    """As it comes back from the log."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value))


def assert_fits(value, wire_type):
    """A missing field fails the conversion, and an extra one is lost by it."""
    plain = stored(value)
    assert stored(msgspec.convert(plain, wire_type)) == plain


def everything(match):
    viewers = [*range(len(match.numbers)), None]
    return stored([match.numbers, match.acted, [visible(match, v, match.at_ms) for v in viewers]])


def test_random_play_ends_with_a_result_and_nothing_left_to_do(games):
    for game in games:
        last, seats = game.last, range(len(game.setup.levels))
        assert_fits(last.result, Result)
        assert set(last.result["winners"]) <= set(seats)
        assert len(last.result["scores"]) == len(seats)
        assert (last.deadline, last.in_play()) == (None, [])
        assert not any(last.prompt(seat) for seat in seats)
        assert last.view(None, last.at_ms)["phase"] == "over"
        with pytest.raises(Illegal, match="over"):
            last.fold({"type": "resume", "at_ms": last.at_ms})
    assert any(game.last.result["reason"] == "finished" for game in games)


def test_a_game_in_play_always_has_a_prompt_or_a_deadline(games):
    for game in games:
        matches = [match for match, _ in game.history()[:-1]]
        assert len({match.deadline is None for match in matches}) == 1
        for match in matches:
            prompts = {action for seat in match.in_play() for action in match.prompt(seat)}
            assert prompts <= ACTION_TYPES
            assert prompts or match.deadline is not None


def test_the_fallback_is_always_legal_and_playing_nothing_else_ends_the_game(mode, games):
    def fall_back(match, seat):
        action = mode.fallback(match.state, seat)
        assert_fits(action, Action)
        return match.fold({"type": "act", "at_ms": match.at_ms, "seat": seat, "action": action})[0]

    for game in games:
        for match, _ in game.history():
            for seat in filter(match.prompt, match.in_play()):
                fall_back(match, seat)
        match = game.history()[len(game.moves) // 3][0]
        for _ in range(MAX_MOVES):
            if match.result is not None:
                break
            if seats := list(filter(match.prompt, match.in_play())):
                match = fall_back(match, seats[0])
            else:
                match, _ = match.fold({"type": "expire", "at_ms": match.deadline})
        assert match.result is not None


def test_replay_of_the_stored_game_equals_live_play(mode):
    for seed in SEEDS:
        game, live = played(mode, seed)
        replayed = game._replace(deal=stored(game.deal), moves=stored(game.moves))
        assert everything(replayed.last) == everything(live)
        for viewer in (0, None):
            assert updates(replayed, viewer) == updates(game, viewer)


def test_a_move_changes_no_earlier_state(games):
    for game in games[:3]:
        match, seen = Match.start(game.mode, game.deal, game.setup), []
        for move in game.moves:
            seen.append((match, everything(match)))
            match, _ = match.fold(move)
        assert all(everything(earlier) == then for earlier, then in seen)


def test_a_deal_follows_from_the_generator_alone(mode):
    options = mode.options({}, False)
    deals = [stored(mode.deal(Random(seed), options)) for seed in (1, 1, 2)]
    assert deals[0] == deals[1] != deals[2]


def test_deals_and_moves_fit_a_record(games):
    for game in games:
        assert_fits(game.deal, game.mode.deal_type)
        assert_fits(game.moves, list[RecordMove])


def test_an_unknown_option_is_refused_by_name(mode):
    with pytest.raises(BadOptions, match="colour"):
        mode.options({"colour": "red"}, False)


def test_views_and_events_are_exactly_their_protocol_types(mode, games):
    view_type, event_type = support(mode).WIRE[mode.facts.mode]
    for game in games:
        for match, step in game.history():
            assert_fits([event.body for event in step.events], list[event_type])
            assert_fits([match.view(v, match.at_ms) for v in game.viewers], list[view_type])


def test_what_a_viewer_sees_changes_only_with_an_event_for_them(games):
    for game in games:
        for (before, _), (after, step) in pairwise(game.history()):
            assert step.events
            assert after.seq - before.seq == bool(seen_by(step.events, None))
            for viewer in game.viewers:
                if not seen_by(step.events, viewer):
                    now_ms = after.at_ms
                    assert visible(after, viewer, now_ms) == visible(before, viewer, now_ms)


def test_a_mode_claims_one_view_only_if_every_seat_has_the_spectators(mode, games):
    alike = all(
        match.view(viewer, match.at_ms) == match.view(None, match.at_ms)
        for game in games
        for match, _ in game.history()
        for viewer in game.viewers
    )
    assert alike or not mode.facts.one_view


def test_a_prompt_number_moves_on_only_when_the_decision_is_made_or_lapses(games):
    for game in games:
        matches = [match for match, _ in game.history()]
        for (before, after), move in zip(pairwise(matches), game.moves, strict=True):
            for seat, number in enumerate(before.numbers):
                lapsed = move["type"] == "expire" and bool(before.prompt(seat))
                assert after.numbers[seat] == number + (lapsed or move.get("seat") == seat)


def test_changed_secrets_change_nothing_that_a_viewer_is_sent(mode, games):
    rng, changed = Random(0), 0
    for whole in games:
        for cut in [0, *rng.choices(range(len(whole.moves)), k=CUTS_PER_GAME)]:
            game = whole._replace(moves=whole.moves[:cut])
            for viewer in {0, rng.choice(game.viewers), None}:
                deal, moves = support(mode).change_secrets(game, viewer, rng)
                other = game._replace(deal=deal, moves=moves)
                assert updates(other, viewer) == updates(game, viewer)
                changed += bool(cut) and stored([deal, moves]) != stored([game.deal, game.moves])
    assert changed > len(games)


def test_a_checkpoint_restores_the_match_and_play_goes_on_the_same():
    for key in RESTORABLE:
        restored = 0
        for game, live in (played(MODES[key], seed) for seed in SEEDS):
            for index, (match, step) in enumerate(game.history()):
                if step.checkpoint is None:
                    continue
                saved = stored(match.checkpoint(step.checkpoint))
                copy = Match.restore(game.mode, stored(game.deal), game.setup, saved)
                assert everything(copy) == everything(match)
                for move in game.moves[index:]:
                    copy, _ = copy.fold(move)
                assert everything(copy) == everything(live)
                restored += 1
        assert restored, f"no random game of {key} made a checkpoint"
