"""Measure Patternhall and its peers, and print each figure beside its target."""

import argparse
import inspect
import json
import os
import platform
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path
from time import perf_counter
from types import ModuleType

from benchmarks.rig import machine
from benchmarks.rig.figures import Figure
from benchmarks.rig.greedy import KINDS
from benchmarks.scenarios.quick import GAMES, PROFILERS
from patternhall.tools.load.generator import InvalidRun

ALL = (
    "compare",
    "steady",
    "same_job",
    "memory",
    "capacity",
    "scale",
    "search",
    "spectators",
    "home",
    "first_visit",
    "restart",
    "comeback",
    "workers",
    "bystander",
    "sizing",
    "tournament",
    "offline",
)
EXTRA = ("cluster", "rival", "quick")
SCENARIOS = {name: import_module(f"benchmarks.scenarios.{name}") for name in (*ALL, *EXTRA)}


def parser() -> argparse.ArgumentParser:
    summaries = (
        f"  {name:<11} {str(module.__doc__).splitlines()[0]}" for name, module in SCENARIOS.items()
    )
    made = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="scenarios:\n" + "\n".join(summaries),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = made.add_argument
    add(
        "scenarios",
        nargs="*",
        metavar="SCENARIO",
        help=f"all but {', '.join(EXTRA)}, if none is named",
    )
    add("--json", type=Path, metavar="FILE", help="also write the figures here")
    add = made.add_argument_group("each in place of the scenario's own size").add_argument
    add("--rooms", type=int, help="live rooms")
    add("--seconds", type=float, help="length of each measured stretch")
    add("--rounds", type=int, help="readings to take the median of")
    add("--rate", type=float, help="moves a second")
    add("--viewers", type=int, help="spectators, or viewers of the lobby or the home page")
    add("--stored", type=int, help="finished games, or players, in the store")
    add = made.add_argument_group("for steady, same_job, rival and first_visit").add_argument
    add("--against", metavar="COMMIT", help="another earlier Patternhall")
    add("--deals", type=int, help="each is played twice, with the seats swapped")
    add = made.add_argument_group("for bystander").add_argument
    add("--load", action="append", choices=(*KINDS, "all"), help="in place of each in turn")
    add = made.add_argument_group("for quick").add_argument
    add("--game", choices=GAMES)
    add("--profile", choices=PROFILERS, help="print where the server's time goes")
    add("--url", action="append", help="your own server; with several, a room's seats differ")
    add("--pid", action="append", type=int, help="a process of it whose CPU time counts")
    return made


async def figures_of(scenario: ModuleType, arguments: argparse.Namespace) -> list[Figure]:
    flags = {name: getattr(arguments, name) for name in inspect.signature(scenario.run).parameters}
    figures = []
    async for figure in scenario.run(**{k: v for k, v in flags.items() if v is not None}):
        print(figure.row(), flush=True)
        figures.append(figure)
    return figures


def main() -> int:
    """Run the chosen scenarios, and give the exit status.

    A missed target is a result. Only a scenario that could not be measured is a failure.
    """
    import uvloop

    arguments = parser().parse_args()
    if unknown := set(arguments.scenarios) - set(SCENARIOS):
        parser().error(f"{min(unknown)} is no scenario: choose from {', '.join(SCENARIOS)}")
    if len(machine.CORES) < 2:
        parser().error("the server and the generator need a core each")
    # An installed server has its bytecode, and compiling it would be most of each start-up.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    machine.allow_many_sockets()
    setting = f"{machine.processor()}, Python {platform.python_version()}"
    print(setting)

    results: dict[str, list[Figure]] = {}
    names = arguments.scenarios or ALL
    for name in names:
        print(f"\n{name}: {str(SCENARIOS[name].__doc__).splitlines()[0]}", flush=True)
        began = perf_counter()
        try:
            with machine.on_cores(machine.GENERATOR_CORE):
                results[name] = uvloop.run(figures_of(SCENARIOS[name], arguments))
        except InvalidRun as why:
            print(f"  FAILED: {why}")
        except Exception:
            traceback.print_exc()  # And go on: the other scenarios may have taken minutes.
        print(f"  ({perf_counter() - began:.0f} s)")

    targets = [figure for each in results.values() for figure in each if figure.met is not None]
    if targets and len(names) > 1:
        print(f"\n{sum(bool(figure.met) for figure in targets)} of {len(targets)} targets met")
        print(*(figure.row() for figure in targets), sep="\n")
    if failed := [name for name in names if name not in results]:
        print(f"\nnot measured: {', '.join(failed)}")
    if arguments.json:
        rows = {k: [f._asdict() | {"met": f.met} for f in each] for k, each in results.items()}
        report = {"machine": setting, "scenarios": rows, "failed": failed}
        arguments.json.write_text(json.dumps(report, indent=2, ensure_ascii=False) + "\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
