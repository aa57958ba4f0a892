"""Makes many players' sheets from the store at once. This runs on a reading thread."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from patternhall.engine.catalogue import MODES
from patternhall.protocol.agenda import AgendaGame, AgendaOffer, AgendaTournament, News
from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player, Result
from patternhall.server.agenda.sheet import Sheet
from patternhall.server.base.ageing import Calendar
from patternhall.server.players.names import DELETED
from patternhall.server.rooms import recovery
from patternhall.server.rooms.turn import Turn, noted_in, turn_of
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import agenda, news
from patternhall.server.store.agenda import EntryRow, GameRow, OfferRow
from patternhall.server.store.interface import Sql
from patternhall.server.store.rooms import Summary
from patternhall.server.tournaments.saved import decode_summary

_NOBODYS = Turn([], None, [])


class _People(NamedTuple):
    names: Mapping[str, str]
    bots: Collection[str]

    def player(self, player_id: str) -> Player:
        return Player(player_id, self.names.get(player_id, DELETED), player_id in self.bots)


def read_sheets(
    sql: Sql, player_ids: Sequence[str], now_ms: int, calendar: Calendar, time_scale: float
) -> dict[str, Sheet]:
    if not player_ids:
        return {}
    sheets = {player_id: Sheet() for player_id in player_ids}
    games, offers = agenda.games(sql, player_ids), agenda.offers(sql, player_ids)
    if calendar.jumps:
        at = partial(calendar.restamp, now_ms=now_ms)
        games = [it._replace(created_ms=at(it.created_ms), last_ms=at(it.last_ms)) for it in games]
        offers = [it._replace(created_ms=at(it.created_ms)) for it in offers]
    items = news.of_players(sql, player_ids, now_ms)
    ended = agenda.summaries(sql, {it.item.room for it in items if it.item.room})
    titles = agenda.titles(sql, {it.item.tournament for it in items if it.item.tournament})
    others = {it.item.other for it in items if it.item.other}
    others.update(player_id for offer in offers for player_id in (offer.player, offer.sender))
    rooms = (*(game.summary for game in games), *ended.values())
    seated = {who.id for room in rooms for who in room.seats if who}
    people = _People(agenda.names(sql, seated | others), agenda.bots(sql, others))

    for game in games:
        sheets[game.player].games.append(_game(sql, game, people, time_scale))
    for offer in offers:
        for player_id, sent in ((offer.player, False), (offer.sender, True)):
            if player_id in sheets:
                sheets[player_id].offers.append(_offer(offer, sent, people))
    for entry in agenda.entries(sql, player_ids):
        sheets[entry.player].tournaments.append(_tournament(entry, sheets[entry.player].games))
    for stored in items:
        item = stored.item
        room, title = ended.get(item.room or ""), titles.get(item.tournament or "")
        sheets[item.player].news.append(_news(stored, room, title, people))
    return sheets


def _game(sql: Sql, row: GameRow, people: _People, time_scale: float) -> AgendaGame:
    room, waiting = row.summary, row.summary.status == "waiting"
    turn, since_ms = (_NOBODYS, row.created_ms) if waiting else _turn(sql, row)
    ends_ms = None if turn.left_ms is None else since_ms + round(turn.left_ms / time_scale)
    # In a race, a time that came from the last row would tell of a rival's answer.
    is_run = MODES[room.game, room.mode].facts.timed
    return AgendaGame(
        room=row.room,
        status=room.status,
        your_turn=row.seat in turn.prompted,
        game=room.game,
        mode=room.mode,
        options=room.options,
        seat=row.seat,
        seats=seat_cards(room.seats, people.names),
        timed=not room.slow if waiting else turn.left_ms is not None,
        busy=bool(row.busy),
        done=row.seat in turn.done,
        clock_ms=None if is_run else ends_ms,
        waited_ms=row.created_ms if is_run else since_ms,
        expires_ms=_closes_ms(row),
        tournament=room.tournament,
    )


def _turn(sql: Sql, row: GameRow) -> tuple[Turn, int]:
    """Whose turn it is, and since when. If the last row does not say, the whole log does."""
    if turn := noted_in(row.last_row):
        return turn, row.last_ms
    try:
        loaded = recovery.load(sql, row.room)
    except (recovery.Unreadable, Refusal):  # A damaged room must not hide the others.
        return _NOBODYS, row.last_ms
    match = loaded.state.match
    return turn_of(match) if match else _NOBODYS, loaded.moved_ms


def _closes_ms(row: GameRow | OfferRow) -> int | None:
    lasts_ms = row.summary.lasts_ms
    return None if lasts_ms is None else row.created_ms + lasts_ms


def _offer(row: OfferRow, sent: bool, people: _People) -> AgendaOffer:
    return AgendaOffer(
        room=row.room,
        kind="challenge" if row.challenge else "rematch",
        sent=sent,
        player=people.player(row.player if sent else row.sender),
        game=row.summary.game,
        mode=row.summary.mode,
        options=row.summary.options,
        slow=row.summary.slow,
        expires_ms=_closes_ms(row),
    )


def _tournament(row: EntryRow, games: list[AgendaGame]) -> AgendaTournament:
    now = decode_summary(row.summary)
    room = next((game.room for game in games if game.tournament == row.tournament), None)
    scheduled = now.status == "waiting" and not now.paused
    starts_ms = now.plan.starts_ms if scheduled else now.next_ms
    return AgendaTournament(row.tournament, row.title, now.status, starts_ms, room)


def _news(stored: news.Stored, room: Summary | None, title: str | None, people: _People) -> News:
    item = stored.item
    seated = [who and who.id for who in room.seats] if room else []
    return News(
        id=stored.id,
        kind=item.kind,
        age_ms=stored.at_ms,
        player=people.player(item.other) if item.other else None,
        sent=item.sent,
        reason=item.reason,
        room=item.room,
        game=room.game if room else None,
        mode=room.mode if room else None,
        seat=seated.index(item.player) if item.player in seated else None,
        seats=seat_cards(room.seats, people.names) if room else None,
        result=msgspec.convert(room.result, Result) if room else None,
        tournament=item.tournament,
        title=title,
    )
