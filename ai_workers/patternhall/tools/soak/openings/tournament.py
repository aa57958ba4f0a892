"""A whole tournament. One game is played out, the others are resigned, and one is corrected."""

import secrets
from dataclasses import dataclass, field

from patternhall.protocol.tournaments import ALL_AT_ONCE
from patternhall.tools.soak.checks import standings
from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.openings.opening import Opening
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Halt

ROUNDS_OF_FOUR = {"swiss": 2, "round-robin": 3}


@dataclass
class Tournament(Opening):
    _code: str = ""
    _entrants: dict[str, Identity] = field(default_factory=dict)
    _rooms: dict[str, list[str]] = field(default_factory=dict)
    """The games seen so far, with their players."""

    async def open(self) -> str:
        side_requests, facts, (organiser, *others) = (
            self.side_requests,
            self.plan.mode.facts,
            self.bystanders,
        )
        format = ALL_AT_ONCE if facts.timed else self.rng.choice(list(ROUNDS_OF_FOUR))
        request = {
            "type": "create_tournament",
            "title": "soak",
            "game": facts.game,
            "format": format,
            "options": self.plan.options,
            "approval": self.rng.random() < 0.5,
            "key": secrets.token_hex(8),
        }
        self._code = (await side_requests.ask(organiser, request))["tournament"]
        for entrant in self.players + ([] if facts.timed else others):
            await side_requests.ask(entrant, self._request("enter"))
            if request["approval"]:
                await side_requests.ask(organiser, self._request("approve", player=entrant.id))
            self._entrants[str(entrant.id)] = entrant
        await side_requests.ask(organiser, self._request("start_tournament"), ("illegal",))
        room = await self._resign_until(self.rng.randint(1, ROUNDS_OF_FOUR.get(format, 1)))
        # Through a long outage, its games can end without us.
        room = room or next(reversed(self._rooms))
        self.players[:] = [self._entrants[player] for player in self._rooms[room]]
        return room

    async def close(self, last: Message) -> None:
        side_requests, organiser = self.side_requests, self.bystanders[0]
        if last.get("tournament") != self._code:
            raise Halt("tournament", f"its game names the tournament {last.get('tournament')}")
        await self._resign_until(None)
        pairings = await self._check({})
        if self.plan.mode.facts.timed or not (met := [each for each in pairings if each["rooms"]]):
            return
        pairing = self.rng.choice(met)
        room, winner = pairing["rooms"][0], self.rng.choice([*pairing["players"], None])
        if self.rng.random() < 0.5:
            await side_requests.ask(
                organiser, self._request("set_result", room=room, winner=winner)
            )
            await self._check({room: winner})
        else:
            await side_requests.ask(
                organiser, self._request("replay_pairing", room=room), ("illegal",)
            )
            await self._resign_until(None)
            await self._check({})

    async def _check(self, corrected: dict[str, str | None]) -> list[Message]:
        """Checks the finished tournament, and gives all its pairings. Raises Halt."""
        side_requests, organiser = self.side_requests, self.bystanders[0]
        page = await side_requests.ask(organiser, self._request("tournament"))
        rounds = [
            (await side_requests.ask(organiser, self._request("tournament", round=n)))["pairings"]
            for n in range(1, page["round"] + 1)
        ]
        games = {
            room: await side_requests.update(organiser, room, "over") for room in page["rooms"]
        }
        series = await side_requests.ask(organiser, self._request("series"))
        for detail in (
            *standings.check(page, rounds, games, set(self._entrants), corrected),
            *standings.check_series(page, series),
        ):
            raise Halt("tournament", f"{self._code}: {detail}")
        return [pairing for pairings in rounds for pairing in pairings]

    async def _resign_until(self, round_: int | None) -> str | None:
        """Resigns games until one of that round or a later one, and returns it; None at the end."""
        self.side_requests.hang_up()
        async with self.side_requests.online(self._entrants.values()):
            return await self._resign_games(round_)

    async def _resign_games(self, round_: int | None) -> str | None:
        kept = None
        while kept is None:
            page = await self.side_requests.hear(
                self.bystanders[0],
                f"tournament {self._code} to go on",
                lambda page: "about" in page and (_is_over(page) or self._new_games(page)),
                self._request("tournament", follow=True),
            )
            for room, players in self._new_games(page).items():
                self._rooms[room] = players
                if round_ and page["about"]["round"] >= round_ and kept is None:
                    kept = room
                else:
                    loser = self._entrants[self.rng.choice(players)]
                    await self.side_requests.ask(
                        loser, {"type": "resign", "room": room}, ("illegal",)
                    )
                    self.side_requests.hang_up(loser)
            if _is_over(page):
                break
        return kept

    def _new_games(self, page: Message) -> dict[str, list[str]]:
        games = {room: each["players"] for each in page["pairings"] for room in each["rooms"]}
        return {room: players for room, players in games.items() if room not in self._rooms}

    def _request(self, kind: str, **fields: object) -> Message:
        return {"type": kind, "tournament": self._code, **fields}


def _is_over(page: Message) -> bool:
    return bool(page["about"]["status"] == "over")
