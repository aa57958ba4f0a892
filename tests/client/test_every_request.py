import asyncio
import sqlite3
from contextlib import closing

from jsonschema import Draft202012Validator

from patternhall.client import Answer, End, connect
from patternhall.engine.hidden_patterns import find_matches
from patternhall.protocol import (
    account,
    agenda,
    challenges,
    moderation,
    presence,
    tournaments,
    web_push,
)
from patternhall.protocol import requests as ask
from patternhall.protocol.exchanges import REQUESTS, reply_to
from patternhall.protocol.schema import protocol_schema
from patternhall.server.store import dailies
from tests.client.tools import DUEL, SOLO, in_a_loop, meddling, simple, until
from tests.integration.server import Server
from tests.support.authenticator import Authenticator
from tests.support.push_service import Device, StandIn


@in_a_loop
async def test_every_request_gets_the_reply_that_the_schema_promises(tmp_path):
    flags = "--workers 1 --unlimited --push-services"
    with StandIn() as service, Server(tmp_path, f"{flags} {service.origin}") as server:
        url = server.url
        async with meddling(url) as line, connect(line.url) as ada, connect(url) as bo:
            sprint = await ada.create("hidden-patterns", "race")
            await bo.join(sprint.code)
            solo = await ada.create(*SOLO)
            hint = await ada.request(ask.Hint(solo.code))
            assert await solo.act(hint.action, hint.prompt)
            await solo.play(simple)

            duel = await ada.create(*DUEL)
            rival = await bo.join(duel.code)
            while not (duel.update.view and duel.update.view.last):
                for room in (duel, rival):
                    if room.update.prompt:
                        await room.act(simple(room.update))
                await asyncio.sleep(0.001)
            await duel.resign()

            stalled = await ada.create(*DUEL)
            idler = await bo.join(stalled.code)
            await until(lambda: stalled.update.view)
            if stalled.update.prompt:
                await stalled.act(simple(stalled.update))
            for room in (stalled, idler):
                await room.leave()
            with closing(sqlite3.connect(server.database, isolation_level=None)) as database:
                database.execute(
                    "UPDATE log_rows SET wall_ms = wall_ms - 14 * 86400000 "
                    "WHERE room_number = (SELECT number FROM rooms WHERE code = ?)",
                    (stalled.code,),
                )
            await (await ada.join(stalled.code)).end_game()

            await until(lambda: sprint.update.prompt)
            while sprint.update.prompt:
                for square in find_matches(sprint.update.view.board, sprint.update.view.target):
                    await sprint.act(Answer(square))
                await sprint.act(End())
            await sprint.end_race()

            race = await ada.create("hidden-patterns", "race", ["me", "open", "open"], public=True)
            await bo.join(race.code)
            creation = tournaments.CreateTournament("Cup", "pattern-king", "swiss")
            cup = (await ada.request(creation)).tournament
            await bo.request(tournaments.Enter(cup))
            night = await ada.create_tournament("Night", "pattern-king", "round-robin", after=cup)
            await night.edit(approval=True)
            await asyncio.gather(night.enter(), bo.enter(night.code))
            await night.approve(bo.player.id)
            await night.start()
            game = await anext(night.games())
            await night.replay(game.code)
            replayed = await anext(room async for room in night.games() if room.code != game.code)
            await night.set_result(replayed.code, None)
            assert (await night.series()).events == [cup, night.code]
            for client in (ada, bo):
                await client.request(challenges.AllowChallenges(True))
            dare = await bo.challenge(ada.player.id, "pattern-king")
            server.admin("grant", ada.player.id, "moderator")
            with closing(sqlite3.connect(server.database, isolation_level=None)) as database:
                dailies.begin(database, bo.player.id, False, "2030-01-01", "")
                dailies.end(database, bo.player.id, False, "2030-01-01", "", 60_000, 60_000)
            rude, spam = bo.player.id, await bo.create(*SOLO)
            passkey, phone = Authenticator(), Device(service.origin)
            for shape, answer in (
                (account.AddPasskey, passkey.create),
                (account.UsePasskey, passkey.get),
            ):
                challenge = (await ada.request(account.PasskeyChallenge())).challenge
                await ada.request(shape(**answer(challenge)))
            for request in (
                *(account.Account(), account.RecoveryCode(), account.Identify(bo.token)),
                presence.RecentOpponents(),
                *(web_push.PushKey(), web_push.SubscribePush(phone.endpoint, **phone.keys)),
                *(web_push.UnsubscribePush(phone.endpoint), web_push.InView(True)),
                *(agenda.Agenda(follow=True), agenda.Dismiss("none")),
                *(challenges.Decline(dare.code), challenges.Say(duel.code, "good_game")),
                *(challenges.Challenge(bo.player.id, "pattern-king"), presence.Online(follow=True)),
                *(presence.LeaveOnline(), presence.PublicProfile(bo.player.id)),
                *(ask.Start(race.code), ask.Lobby(), ask.LeaveLobby(), ask.Watch(race.code)),
                *(ask.Join(race.code), ask.Leave(race.code), ask.Rematch(duel.code), ask.Ping()),
                *(ask.Par(solo.code, line=True), ask.Review(duel.code), ask.Replay(duel.code)),
                *(ask.Queue("pattern-king"), ask.Unqueue(), ask.Rename("Ada"), ask.Link()),
                *(ask.Profile(), ask.History(), ask.Leaderboard("pattern-king"), ask.Daily()),
                *(tournaments.Enter(cup), tournaments.Tournaments(follow=True)),
                *(tournaments.StartTournament(cup), tournaments.Tournament(cup, follow=True)),
                *(tournaments.PauseTournament(cup), tournaments.RemoveEntrant(cup, "nobody")),
                *(tournaments.EndTournament(cup), tournaments.Withdraw(cup)),
                *(tournaments.UnfollowTournaments(), tournaments.TournamentHistory()),
                tournaments.PastTournaments(),
                *(moderation.Report(rude, "name"), moderation.Block(rude), moderation.Blocks()),
                *(moderation.Unblock(rude), moderation.Reports(), moderation.DismissReports(rude)),
                *(moderation.FindPlayers("a"), moderation.RenamePlayer(rude), moderation.Pin("Hi")),
                *(moderation.CloseRoom(spam.code), moderation.TakeDownTournament(cup)),
                *(moderation.Ban("192.0.2.0/24"), moderation.Bans(), moderation.PauseGuests(1)),
                *(moderation.Unban("192.0.2.0/24"), moderation.ModerationLog()),
                *(moderation.Activity(), moderation.BecomeModerator("held already")),
                moderation.Unlist(rude, "2030-01-01"),
                *(ask.ReplaceToken(), ask.DeletePlayer()),
            ):
                assert type(await ada.request(request)) is reply_to(type(request))

    shapes = protocol_schema()["$defs"]
    names = {request.__struct_config__.tag: request.__name__ for request in REQUESTS}
    asked = {message["id"]: names[message["type"]] for message in line.sent}
    assert set(asked.values()) == set(names.values())

    def check(name, message):
        Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": shapes}).validate(message)

    for message in line.sent:
        check(asked[message["id"]], message)
    for message in line.received:
        check("ServerMessage", message)
        if message["type"] == "ok":
            check(shapes[asked[message["id"]]]["x-reply"], message)
