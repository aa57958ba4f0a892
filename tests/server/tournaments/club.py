"""An organiser and entrants on the fake clock."""

from tests.server.play import KING


class Club:
    def __init__(self, stage, size, format="swiss", game=KING, start=True, **fields):
        self.stage = stage
        self.organiser = stage.player(name="Organiser")
        self.code = self.organiser.ok(
            "create_tournament", title="Club night", game=game, format=format, **fields
        )["tournament"]
        self.players = {}
        for number in range(size):
            self.enter(stage.player(name=f"P{number}"))
        if start:
            self.start()

    def enter(self, player):
        player.ok("enter", tournament=self.code)
        self.players[player.id] = player
        return player

    def organise(self, request, **fields):
        self.organiser.ok(request, tournament=self.code, **fields)
        self.stage.clock.advance(1)

    def start(self):
        self.organise("start_tournament")

    def page(self, **fields):
        return self.organiser.ok("tournament", tournament=self.code, **fields)

    def live(self):
        return [pairing for pairing in self.page()["pairings"] if pairing["live"]]

    def points(self):
        return {row["player"]["name"]: row["points"] for row in self.page()["standings"]}

    def statuses(self):
        return {row["player"]["name"]: row["status"] for row in self.page()["standings"]}

    def named(self, name):
        return list(self.players.values())[int(name.removeprefix("P"))]

    def play_round(self):
        """Whoever entered first wins."""
        live = self.live()
        for pairing in live:
            loser = max(pairing["players"], key=list(self.players).index)
            self.players[loser].ok("resign", room=pairing["live"])
        self.stage.clock.advance(1)
        return live

    def play_out(self):
        for _ in range(100):
            if self.page()["status"] == "over":
                return self.page()
            self.play_round()
        raise AssertionError("it does not end")

    def cut_off(self, *names):
        for name in names:
            self.named(name).close()

    def bring_back(self, *names):
        for name in names:
            away = self.named(name)
            self.players[away.id] = self.stage.player(token=away.token)
        self.stage.clock.advance(1)

    def row(self, name):
        return next(row for row in self.page()["standings"] if row["player"]["name"] == name)

    def restart(self, down_for=0.0):
        self.stage.restart(down_for)
        self.organiser = self.stage.player(token=self.organiser.token)
        self.players = {id: self.stage.player(token=p.token) for id, p in self.players.items()}
