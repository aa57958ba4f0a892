"""Finding each other: by part of a name, or among recent opponents."""

from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.protocol.moderation import FindPlayers, FoundPlayers
from patternhall.protocol.presence import Opponents, RecentOpponents
from patternhall.server.context import Context
from patternhall.server.moderation.addresses import Addresses
from patternhall.server.moderation.powers import Actor
from patternhall.server.players.notices import NameChanged, Notice
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import name_index, name_search
from patternhall.server.store.interface import Sql, write

COST = 2
"""In look-ups."""


class Directory:
    """Serves searches for players, and keeps the index of names up to date."""

    def __init__(self, context: Context, addresses: Addresses) -> None:
        self._context, self._addresses = context, addresses
        self._new_names = 0
        self._indexing = False

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add({FindPlayers: self.find_players, RecentOpponents: self.recent_opponents})

    async def find_players(self, session: Session, request: FindPlayers, reply: Reply) -> None:
        asker_id, token_hash = session.player.id, session.token_hash

        def work(sql: Sql) -> FoundPlayers:
            offered = name_search.offered(sql, request.name, asker_id)
            try:
                Actor(asker_id, token_hash).check(sql)
            except Refusal:
                return FoundPlayers(offered, [])
            return FoundPlayers(offered, name_search.search(sql, request.name))

        page = await session.query(work, COST)
        reply(FoundPlayers(page.players, page.found and await self._addresses.add_to(page.found)))

    async def recent_opponents(
        self, session: Session, request: RecentOpponents, reply: Reply
    ) -> None:
        find = partial(name_search.recent_opponents, player_id=session.player.id)
        reply(Opponents(await session.query(find, COST)))

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            self.note_new_name()

    def note_new_name(self) -> None:
        self._new_names += 1
        if self._new_names >= name_index.BATCH:
            self.index_names()

    def index_names(self) -> None:
        """Index the waiting names in the background, for as long as they fill a batch."""
        if not self._indexing:
            self._new_names, self._indexing = 0, True
            self._context.spawn(self._index())

    async def _index(self) -> None:
        store, lifecycle = self._context.store, self._context.lifecycle
        look = partial(name_index.waiting, limit=name_index.BATCH)
        with suppress(Refusal):  # The store is down, and the next new names try again.
            while len(await store.read(look)) == name_index.BATCH and not lifecycle.stopping:
                await write(store, name_index.add_batch)
        self._indexing = False
