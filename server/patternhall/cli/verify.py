"""`patternhall verify FILE`: check a game's record and replay it offline."""

import argparse
import io
import sys

from patternhall.cli.failure import Failure
from patternhall.protocol.record import Record
from patternhall.tools.verify import MAX_BYTES, BadRecord, printable, verify


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a record from /records/ROOM, or - for stdin")
    parser.add_argument(
        "--deal-hash", metavar="HASH", help="the deal_hash seen in play, which the deal must give"
    )


def run(arguments: argparse.Namespace) -> int:
    record = verified(arguments.file, arguments.deal_hash)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come in any script, and a terminal that lacks one is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    for line in _summary(record, seen=arguments.deal_hash is not None):
        print(printable(line))
    return 0


def verified(path: str, seen_hash: str | None = None) -> Record:
    """Read and verify a record, or raise Failure."""
    try:
        return verify(_read(path), seen_hash)
    except OSError as problem:
        raise Failure(f"cannot read {printable(path)}: {problem.strerror}") from None
    except BadRecord as problem:
        raise Failure(f"{printable(path)} does not verify: {problem}") from None


def _read(path: str) -> bytes:
    if path == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


def _summary(record: Record, seen: bool) -> list[str]:
    result = record.result
    lines = [f"verified: {record.game} {record.mode} in room {record.room}, {record.finished_at}"]
    for number, (seat, score) in enumerate(zip(record.seats, result.scores, strict=True)):
        outcome = "no score" if score is None else f"score {score}"
        won = ", won" if number in result.winners else ""
        lines.append(f"seat {number}: {seat.name} ({seat.kind}), {outcome}{won}")
    lines.append(f"{len(record.moves)} moves replay to this result ({result.reason})")
    advice = "the one seen in play" if seen else "compare it with the one seen in play"
    return [*lines, f"deal hash {record.deal_hash}: {advice}"]
