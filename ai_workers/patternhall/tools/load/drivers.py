"""The driver of one Patternhall room: its clients play one real game after another."""

from collections.abc import Sequence

from patternhall.tools.games.kit import LoadPlayers
from patternhall.tools.load.client import MAY_FAIL, Client, Message, encode
from patternhall.tools.load.generator import Load

AI_SEAT = "ai:normal"


class PatternhallDriver:
    """The `Driver` of a Patternhall room.

    Its clients connect to one URL each. With one URL, the rival is the AI, and a move
    has landed when its own player has the update.

    The first game is resigned after a random part of a typical
    game's moves. So from the first second on, games end and are dealt as often as they would be
    after hours of play.
    """

    def __init__(
        self,
        load: Load,
        urls: Sequence[str],
        players: LoadPlayers,
        public: bool = False,
    ) -> None:
        self._load, self._urls, self._players, self._public = load, urls, players, public
        self.clients = [Client(load, self.updated) for _ in urls]
        self._seats = ["me", "open" if len(urls) > 1 else AI_SEAT]
        self.room = ""
        self.resigns_after: int | None = load.rng.randrange(players.typical_moves)
        self.seq = 0
        self.turn: tuple[Client, Message, bytes] | None = None
        """Who has a prompt, and the update that gave it."""
        self._offered = False
        self._awaited: tuple[Client, int] | None = None
        """The opponent of a move under way, and the `seq` that it was made at."""
        self._saw_the_end: set[Client] = set()

    async def open(self, bot: bool = False) -> None:
        for client, url in zip(self.clients, self._urls, strict=True):
            await client.connect(url, bot=bot)
        await self._new_game()

    def move(self) -> bool:
        self._offered = False
        if self.turn is None:
            return False
        (client, update, data), self.turn = self.turn, None
        prompt = update.prompt
        assert prompt is not None
        if self.resigns_after is not None:
            self.resigns_after -= 1
            if self.resigns_after < 0:
                client.tell("resign", id=MAY_FAIL, room=self.room)  # The game may be over by then.
                return False
        action = self._players.choose(data, prompt.actions, self._load.rng)
        self._load.counts[action["type"]] += 1
        self._awaited = self.clients[self.clients.index(client) - 1], update.seq
        number = prompt.number
        act = {"type": "act", "id": number, "room": self.room, "prompt": number, "action": action}
        client.send(encode(act))
        return True

    def updated(self, client: Client, update: Message, data: bytes) -> None:
        if update.room != self.room:
            return
        if update.seq > self.seq:
            self.seq, self.turn = update.seq, None
        if update.prompt and update.seq == self.seq:
            self.turn = client, update, data
        if self._awaited and client is self._awaited[0] and update.seq > self._awaited[1]:
            self._awaited = None
            self._load.landed(self)
        if update.status == "over":
            self._game_over(client)
        elif self.turn and not self._awaited and not self._offered:
            self._offered = True
            self._load.offer(self)

    def _game_over(self, client: Client) -> None:
        self._saw_the_end.add(client)
        if len(self._saw_the_end) == len(self.clients) and not self._load.stopped:
            self._load.counts["games"] += 1
            for each in self.clients:
                each.tell("leave", room=self.room)
            self.room, self.resigns_after = "", None
            self._load.meanwhile(self._new_game())

    async def _new_game(self) -> None:
        creator, joiner = self.clients[0], self.clients[-1]
        game, mode = self._players.game, self._players.mode
        created = await creator.ask(
            "create", game=game, mode=mode, seats=self._seats, public=self._public
        )
        self.room, self.seq, self.turn = created.room, 0, None
        self._saw_the_end.clear()
        await joiner.ask("join", room=self.room)  # Against the AI, for an update of the new room.
