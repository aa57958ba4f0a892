"""Run many seeds: `make simulate SEEDS=1000 FROM=0`. See docs/simulator.md."""

import argparse
import gc
import signal
import sys
import time
import traceback
from collections import Counter
from threading import Event

from tqdm import tqdm

from tests.simulation.checks.check import Violation
from tests.simulation.simulation import UnknownName, simulate

interrupted = Event()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="how many seeds to run")
    parser.add_argument("--from", type=int, default=0, dest="first", help="the first seed")
    parser.add_argument("--cluster", action="store_true", help="run two or three nodes")
    parser.add_argument(
        "--only", action="append", default=[], help="a fault or scenario to have, and no others"
    )
    parser.add_argument("--trace", action="store_true", help="print all that happens")
    parser.add_argument("--counts", action="store_true", help="list the faults and what was seen")
    arguments = parser.parse_args()

    faults, seen = Counter(), Counter()
    trace = print if arguments.trace else None
    done = failed = 0
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    for seed in tqdm(seeds, unit="seed", leave=False, disable=arguments.trace or None):
        if interrupted.is_set():
            print("interrupted")
            break
        try:
            report = simulate(seed, arguments.cluster, arguments.only, trace)
        except UnknownName as problem:
            parser.error(str(problem))
        except Violation as violation:
            if not failed and violation.__cause__:
                traceback.print_exception(violation.__cause__)
            tqdm.write("\n".join([f"seed {seed}: {violation}", *violation.__notes__]))
            sys.stdout.flush()
            failed += 1
        else:
            faults += report.faults
            seen += report.seen
        done += 1
    if arguments.counts:
        for name, count in [*sorted(faults.items()), *sorted(seen.items())]:
            print(f"{count:>10,}  {name}")
    print(
        f"{done:,} seeds, {failed:,} failed: {seen['rooms']:,} rooms, {seen['moves']:,} moves, "
        f"{faults.total():,} faults, {time.process_time():.0f} s of CPU"
    )
    return int(failed > 0 or done < len(seeds))


if __name__ == "__main__":
    # Inside a seed, Twisted would catch KeyboardInterrupt and report it as the server's bug.
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    gc.freeze()
    gc.set_threshold(50_000)
    sys.exit(main())
