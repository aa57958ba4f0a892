"""The cases. Each begins as the client starts, and returns if it passes or raises Flaw.

A case ends as soon as the client has shown that it plays on, so that one flaw fails few cases.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import pairwise
from typing import Any, NamedTuple

from websockets import ConnectionClosed

from patternhall.client import Room
from patternhall.tools.certify.case_proxy import OTHER_ROOM, CaseProxy, Deliver, Flaw, Held
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.harness.proxy import Tunnel
from patternhall.tools.traffic import Message

RETRY_MS = 500
OUTAGE_SECONDS = 1.5
PAUSE_MS = 50
"""The least that a client should wait between attempts to connect."""
MAX_HASTY = 20
"""Attempts that may come sooner, so that a random wait passes."""
TURN_SECONDS = 10
AHEAD = 1000
"""How far a second room's numbers are ahead of the first's."""


class Fixture(NamedTuple):
    proxy: CaseProxy
    program: Program
    room: Room
    """As the opponent has it."""
    server: PrivateServer


class Case(NamedTuple):
    name: str
    play: Callable[[Fixture], Awaitable[None]]
    fix: str
    needs_turns: bool = False
    """It needs turns and one opponent, as the modes with a quick match have."""
    clocked: bool = False
    alone: bool = False
    """It disturbs the whole server."""


async def _next_action(proxy: CaseProxy, problem: str = "it sent no action") -> Held:
    return await proxy.hold("client", lambda message: message.get("type") == "act", problem)


async def _one_more(proxy: CaseProxy, problem: str) -> bool:
    """Whether another action counted before the game ended."""
    before = len(proxy.accepted)
    await proxy.until(lambda: len(proxy.accepted) > before or proxy.over, problem)
    return len(proxy.accepted) > before


async def _plays_on(proxy: CaseProxy, when: str) -> None:
    for _ in range(2):
        if not await _one_more(proxy, f"no action of its counted {when}"):
            raise Flaw(f"no action of its counted {when}, and the game ended")


async def _answers_again(proxy: CaseProxy, lost: Held, when: str) -> Held:
    again = await _next_action(proxy, f"it did not answer its prompt again {when}")
    if again.message.get("prompt") != lost.message.get("prompt"):
        raise Flaw(f"it did not answer prompt {lost.message.get('prompt')} again {when}")
    again.let_go(True)
    return again


async def _refuse(proxy: CaseProxy, error: Message) -> float:
    """Refuses one action. Returns the seconds until it came again."""
    held = await _next_action(proxy)
    refused_at = time.monotonic()
    await proxy.tell(held.tunnel, {"type": "error", "id": held.message["id"], **error})
    held.let_go(False)
    again = await _answers_again(proxy, held, f"after `{error['code']}`")
    return again.at - refused_at


async def _exits(fixture: Fixture) -> None:
    fix = "Exit with status 0 once an update's `status` is `over`, whatever the `result`."
    async with fixture.proxy.patiently("the game ended, and it did not exit", fix):
        status = await fixture.program.wait()
    if status != 0:
        raise Flaw(f"it exited with status {status} after the game ended", fix)


def _cut(proxy: CaseProxy, held: Held, note: str) -> None:
    proxy.note(held.tunnel.number, note)
    held.tunnel.cut()
    held.let_go(False)


async def plain(fixture: Fixture) -> None:
    proxy = fixture.proxy
    while not proxy.over:
        await _one_more(proxy, "no action of its counted")
    assert proxy.update is not None
    reason = proxy.update["result"]["reason"]
    if reason not in ("finished", "gave_up") or not proxy.accepted:
        raise Flaw(f"the game ended as `{reason}` after {len(proxy.accepted)} of its actions")
    await _exits(fixture)


async def lost_action(fixture: Fixture) -> None:
    proxy = fixture.proxy
    held = await _next_action(proxy)
    _cut(proxy, held, "that action is lost, and the socket with it")
    await _answers_again(proxy, held, "after the socket dropped")
    await _plays_on(proxy, "after the socket dropped")


async def drop_before_ack(fixture: Fixture) -> None:
    proxy = fixture.proxy
    held = await proxy.hold("server", lambda _: bool(proxy.accepted), "no action of its counted")
    _cut(proxy, held, "the action counted, but the socket drops before the `ok`")
    await _plays_on(proxy, "after the socket dropped")


async def drop_after_ack(fixture: Fixture) -> None:
    proxy = fixture.proxy
    held = await proxy.hold(
        "server",
        lambda message: bool(proxy.accepted) and message["type"] == "update",
        "no action of its counted",
    )
    _cut(proxy, held, "the socket drops between the `ok` and its update")
    await _plays_on(proxy, "after the socket dropped")


async def restart(fixture: Fixture) -> None:
    def stop_and_start() -> None:
        fixture.server.stop()
        time.sleep(OUTAGE_SECONDS)
        fixture.server.start()

    proxy = fixture.proxy
    held = await _next_action(proxy)
    proxy.note(held.tunnel.number, "the server stops before it reads that action")
    proxy.down = True
    outage = asyncio.create_task(asyncio.to_thread(stop_and_start))
    try:
        await asyncio.shield(outage)
    finally:
        await outage
    proxy.down = False
    judge_attempts(proxy.turned_away_at)
    await _answers_again(proxy, held, "after the restart")
    await _plays_on(proxy, "after the restart")


def judge_attempts(times: list[float]) -> None:
    """Objects to a client that hardly waits between its attempts to connect.

    It counts the short waits. A rate would not do, since a busy machine stretches the others.
    """
    hasty = sum(later - earlier < PAUSE_MS / 1000 for earlier, later in pairwise(times))
    if hasty > MAX_HASTY:
        how = f"{hasty} of them within {PAUSE_MS} ms of the last"
        raise Flaw(f"it tried to connect {len(times)} times in an outage, {how}")


async def lapsed_prompt(fixture: Fixture) -> None:
    def lapsed() -> bool:
        prompt = proxy.update and proxy.update["prompt"]
        return not prompt or prompt["number"] != held.message.get("prompt")

    proxy = fixture.proxy
    held = await _next_action(proxy)
    proxy.note(held.tunnel.number, "that action is delayed until its prompt has lapsed")
    await proxy.until(lapsed, "the prompt did not lapse", extra=TURN_SECONDS)
    held.let_go(True)
    await _plays_on(proxy, "after `stale`")


async def repeated_update(fixture: Fixture) -> None:
    async def deliver(tunnel: Tunnel, message: Message) -> None:
        for _ in range(2 if message["type"] == "update" else 1):
            await fixture.proxy.tell(tunnel, message)

    await _plays_through(fixture.proxy, deliver, "while each update came twice")


async def unknown_fields(fixture: Fixture) -> None:
    async def deliver(tunnel: Tunnel, message: Message) -> None:
        if message["type"] == "update":
            message = message | {"events": [{"type": "fanfare"}, *message["events"]]}
        await fixture.proxy.tell(tunnel, _embellished(message))

    await _plays_through(fixture.proxy, deliver, "among unknown fields and events")


def _embellished(value: Any) -> Any:
    if isinstance(value, list):
        return [_embellished(item) for item in value]
    if isinstance(value, dict):
        more = {k: v if k == "options" else _embellished(v) for k, v in value.items()}
        return {"added_later": {"list": [1, 2.5, None]}, **more}
    return value


async def unknown_messages(fixture: Fixture) -> None:
    async def deliver(tunnel: Tunnel, message: Message) -> None:
        await fixture.proxy.tell(tunnel, {"type": "weather", "outlook": "fair"})
        await fixture.proxy.tell(tunnel, message)

    await _plays_through(fixture.proxy, deliver, "among messages of an unknown type")


async def two_rooms(fixture: Fixture) -> None:
    """Give the client a second game, as a tournament would. It is further on, and ends first."""
    proxy, ending, ended = fixture.proxy, False, False

    async def deliver(tunnel: Tunnel, message: Message) -> None:
        nonlocal ended
        if message["type"] == "update" and (prompt := message["prompt"]) and not ended:
            other = message | {"room": OTHER_ROOM, "seq": message["seq"] + AHEAD}
            other["prompt"] = prompt | {"number": prompt["number"] + AHEAD}
            if ended := ending:
                scores = [0] * len(message["seats"])
                result = {"winners": [message["seat"]], "scores": scores, "reason": "resigned"}
                other |= {"status": "over", "prompt": None, "result": result}
            await proxy.tell(tunnel, other)
        await proxy.tell(tunnel, message)

    proxy.deliver = deliver
    await _plays_on(proxy, "while a second room had prompts")
    ending = True
    await _plays_on(proxy, "after a second room was over")


async def fragments(fixture: Fixture) -> None:
    fixture.proxy.fragmented = True
    await _plays_through(fixture.proxy, fixture.proxy.tell, "while messages came in fragments")


async def _plays_through(proxy: CaseProxy, deliver: Deliver, when: str) -> None:
    proxy.deliver = deliver
    await _plays_on(proxy, when)
    await _plays_on(proxy, when)


async def limit(fixture: Fixture) -> None:
    error = {"code": "limit", "message": "too many messages: wait", "limit": "messages_per_second"}
    waited_ms = 1000 * await _refuse(fixture.proxy, error | {"retry_ms": RETRY_MS})
    # Timers may round down a little.
    if waited_ms < 0.9 * RETRY_MS:
        raise Flaw(f"it sent again after {waited_ms:.0f} ms, though `retry_ms` was {RETRY_MS}")
    await _plays_on(fixture.proxy, "after `limit`")


async def unavailable(fixture: Fixture) -> None:
    await _refuse(fixture.proxy, {"code": "unavailable", "message": "not stored: send it again"})
    await _plays_on(fixture.proxy, "after `unavailable`")


async def ping(fixture: Fixture) -> None:
    proxy = fixture.proxy
    held = await _next_action(proxy)
    proxy.note(held.tunnel.number, "the server sends a WebSocket ping")
    try:
        async with proxy.patiently("it did not answer a WebSocket ping"):
            pong = await held.tunnel.client.ping()
            held.let_go(True)
            await pong
    except ConnectionClosed:
        raise Flaw("it did not answer a WebSocket ping") from None


async def resignation(fixture: Fixture) -> None:
    proxy = fixture.proxy
    held = await _next_action(proxy)
    proxy.note(held.tunnel.number, "the opponent resigns while that action is on its way")
    await fixture.room.resign()
    await proxy.until(lambda: proxy.over, "the game did not end")
    held.let_go(True)
    await _exits(fixture)


RETURN = "When the socket closes, open another, say `hello` with your token, and `join` the room."
PLAIN = Case("plain", plain, "Join PATTERNHALL_ROOM, and answer each update's `prompt` with `act`.")
HARD_CASES = (
    Case(
        "lost-action",
        lost_action,
        f"{RETURN} If the update still has the prompt that you answered, answer it again.",
    ),
    Case(
        "drop-before-ack",
        drop_before_ack,
        f"{RETURN} An action that you send again gets `stale` with `applied`: that is success.",
    ),
    Case("drop-after-ack", drop_after_ack, f"{RETURN} Play on from the update that follows."),
    Case(
        "lapsed-prompt",
        lapsed_prompt,
        "`stale` is normal: drop the action, and quote the `prompt.number` of the next update.",
        needs_turns=True,
        clocked=True,
    ),
    Case(
        "repeated-update",
        repeated_update,
        "An update may repeat, `seq` and all. Answer each `prompt.number` once, and quote it.",
    ),
    Case("unknown-fields", unknown_fields, "Ignore fields and events that you do not know."),
    Case(
        "unknown-messages",
        unknown_messages,
        "Ignore messages whose `type` you do not know, and match replies to requests by `id`.",
    ),
    Case(
        "two-rooms",
        two_rooms,
        "One socket carries all of a player's rooms. Keep `answered` for each `room`, and exit "
        "only when the one in PATTERNHALL_ROOM is over.",
        needs_turns=True,
    ),
    Case("limit", limit, "After `limit`, wait `retry_ms` and send the same request again."),
    Case("unavailable", unavailable, "After `unavailable`, send the same request again."),
    Case("fragments", fragments, "Decode whole WebSocket messages, not single frames."),
    Case("ping", ping, "Answer each WebSocket ping with a pong. Most libraries do as you read."),
    Case(
        "resignation",
        resignation,
        "A game can end at any moment: look at `status` in every update, and exit when `over`.",
        needs_turns=True,
    ),
    Case(
        "restart",
        restart,
        f"{RETURN} While that fails, keep trying, with waits that double from 0.1 s to 4 s.",
        alone=True,
    ),
)
