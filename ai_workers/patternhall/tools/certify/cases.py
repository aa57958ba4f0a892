"""The cases. Each begins as the client starts, and returns if it passes or raises Fault.

A case ends as soon as the client has shown that it plays on, so that one flaw fails few cases.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from websockets import ConnectionClosed

from patternhall.client import Room
from patternhall.tools.certify.trial import Deliver, Fault, Held, Trial
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.harness.proxy import Link
from patternhall.tools.traffic import Message

RETRY_MS = 500
OUTAGE_SECONDS = 1.5
MAX_KNOCKS_A_SECOND = 20
"""Attempts to connect during the outage."""
TURN_SECONDS = 10


class Scene(NamedTuple):
    trial: Trial
    program: Program
    room: Room
    """As the opponent has it."""
    server: PrivateServer


class Case(NamedTuple):
    name: str
    play: Callable[[Scene], Awaitable[None]]
    mend: str
    needs_turns: bool = False
    """It needs turns and one opponent: `show` or `duel`."""
    clocked: bool = False
    alone: bool = False
    """It disturbs the whole server."""


async def _next_action(trial: Trial, problem: str = "it sent no action") -> Held:
    return await trial.hold("client", lambda message: message.get("type") == "act", problem)


async def _one_more(trial: Trial, problem: str) -> bool:
    """Whether another action counted before the game ended."""
    before = len(trial.accepted)
    await trial.until(lambda: len(trial.accepted) > before or trial.over, problem)
    return len(trial.accepted) > before


async def _plays_on(trial: Trial, when: str) -> None:
    for _ in range(2):
        if not await _one_more(trial, f"no action of its counted {when}"):
            raise Fault(f"no action of its counted {when}, and the game ended")


async def _answers_again(trial: Trial, lost: Held, when: str) -> Held:
    again = await _next_action(trial, f"it did not answer its prompt again {when}")
    if again.message.get("prompt") != lost.message.get("prompt"):
        raise Fault(f"it did not answer prompt {lost.message.get('prompt')} again {when}")
    again.let_go(True)
    return again


async def _refuse(trial: Trial, error: Message) -> float:
    """Refuses one action. Returns the seconds until it came again."""
    held = await _next_action(trial)
    refused_at = time.monotonic()
    await trial.tell(held.link, {"type": "error", "id": held.message["id"], **error})
    held.let_go(False)
    again = await _answers_again(trial, held, f"after `{error['code']}`")
    return again.at - refused_at


async def _exits(scene: Scene) -> None:
    mend = "Exit with status 0 once an update's `status` is `over`, whatever the `result`."
    patience = scene.trial.patience
    try:
        status = await asyncio.wait_for(scene.program.wait(), patience)
    except TimeoutError:
        raise Fault(f"it was still running {patience:g} s after the game ended", mend) from None
    if status != 0:
        raise Fault(f"it exited with status {status} after the game ended", mend)


def _cut(trial: Trial, held: Held, note: str) -> None:
    trial.note(held.link.number, note)
    held.link.cut()
    held.let_go(False)


async def plain(scene: Scene) -> None:
    trial = scene.trial
    while not trial.over:
        await _one_more(trial, "no action of its counted")
    assert trial.update is not None
    reason = trial.update["result"]["reason"]
    if reason not in ("finished", "gave_up") or not trial.accepted:
        raise Fault(f"the game ended as `{reason}` after {len(trial.accepted)} of its actions")
    await _exits(scene)


async def lost_action(scene: Scene) -> None:
    trial = scene.trial
    held = await _next_action(trial)
    _cut(trial, held, "that action is lost, and the socket with it")
    await _answers_again(trial, held, "after the socket dropped")
    await _plays_on(trial, "after the socket dropped")


async def drop_before_ack(scene: Scene) -> None:
    trial = scene.trial
    held = await trial.hold("server", lambda _: bool(trial.accepted), "no action of its counted")
    _cut(trial, held, "the action counted, but the socket drops before the `ok`")
    await _plays_on(trial, "after the socket dropped")


async def drop_after_ack(scene: Scene) -> None:
    trial = scene.trial
    held = await trial.hold(
        "server",
        lambda message: bool(trial.accepted) and message["type"] == "update",
        "no action of its counted",
    )
    _cut(trial, held, "the socket drops between the `ok` and its update")
    await _plays_on(trial, "after the socket dropped")


async def restart(scene: Scene) -> None:
    def stop_and_start() -> None:
        scene.server.stop()
        time.sleep(OUTAGE_SECONDS)
        scene.server.start()

    trial = scene.trial
    held = await _next_action(trial)
    trial.note(held.link.number, "the server stops before it reads that action")
    trial.down, trial.knocks = True, 0
    outage = asyncio.create_task(asyncio.to_thread(stop_and_start))
    try:
        await asyncio.shield(outage)
    finally:
        await outage
    trial.down, seconds = False, time.monotonic() - held.at
    if trial.knocks > MAX_KNOCKS_A_SECOND * seconds:
        raise Fault(f"it tried to connect {trial.knocks} times in an outage of {seconds:.1f} s")
    await _answers_again(trial, held, "after the restart")
    await _plays_on(trial, "after the restart")


async def lapsed_prompt(scene: Scene) -> None:
    def lapsed() -> bool:
        prompt = trial.update and trial.update["prompt"]
        return not prompt or prompt["number"] != held.message.get("prompt")

    trial = scene.trial
    held = await _next_action(trial)
    trial.note(held.link.number, "that action is delayed until its prompt has lapsed")
    await trial.until(lapsed, "the prompt did not lapse", extra=TURN_SECONDS)
    held.let_go(True)
    await _plays_on(trial, "after `stale`")


async def repeated_update(scene: Scene) -> None:
    async def deliver(link: Link, message: Message) -> None:
        for _ in range(2 if message["type"] == "update" else 1):
            await scene.trial.tell(link, message)

    await _plays_through(scene.trial, deliver, "while each update came twice")


async def unknown_fields(scene: Scene) -> None:
    async def deliver(link: Link, message: Message) -> None:
        if message["type"] == "update":
            message = message | {"events": [{"type": "fanfare"}, *message["events"]]}
        await scene.trial.tell(link, _embellished(message))

    await _plays_through(scene.trial, deliver, "among unknown fields and events")


def _embellished(value: Any) -> Any:
    if isinstance(value, list):
        return [_embellished(item) for item in value]
    if isinstance(value, dict):
        more = {k: v if k == "options" else _embellished(v) for k, v in value.items()}
        return {"added_later": {"list": [1, 2.5, None]}, **more}
    return value


async def unknown_messages(scene: Scene) -> None:
    async def deliver(link: Link, message: Message) -> None:
        await scene.trial.tell(link, {"type": "weather", "outlook": "fair"})
        await scene.trial.tell(link, message)

    await _plays_through(scene.trial, deliver, "among messages of an unknown type")


async def fragments(scene: Scene) -> None:
    scene.trial.fragmented = True
    await _plays_through(scene.trial, scene.trial.tell, "while messages came in fragments")


async def _plays_through(trial: Trial, deliver: Deliver, when: str) -> None:
    trial.deliver = deliver
    await _plays_on(trial, when)
    await _plays_on(trial, when)


async def limit(scene: Scene) -> None:
    error = {"code": "limit", "message": "too many messages: wait", "limit": "messages_per_second"}
    waited_ms = 1000 * await _refuse(scene.trial, error | {"retry_ms": RETRY_MS})
    # Timers may round down a little.
    if waited_ms < 0.9 * RETRY_MS:
        raise Fault(f"it sent again after {waited_ms:.0f} ms, though `retry_ms` was {RETRY_MS}")
    await _plays_on(scene.trial, "after `limit`")


async def unavailable(scene: Scene) -> None:
    await _refuse(scene.trial, {"code": "unavailable", "message": "not stored: send it again"})
    await _plays_on(scene.trial, "after `unavailable`")


async def ping(scene: Scene) -> None:
    trial = scene.trial
    held = await _next_action(trial)
    trial.note(held.link.number, "the server sends a WebSocket ping")
    try:
        async with asyncio.timeout(trial.patience):
            pong = await held.link.client.ping()
            held.let_go(True)
            await pong
    except (TimeoutError, ConnectionClosed):
        raise Fault("it did not answer a WebSocket ping") from None


async def resignation(scene: Scene) -> None:
    trial = scene.trial
    held = await _next_action(trial)
    trial.note(held.link.number, "the opponent resigns while that action is on its way")
    await scene.room.resign()
    await trial.until(lambda: trial.over, "the game did not end")
    held.let_go(True)
    await _exits(scene)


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
