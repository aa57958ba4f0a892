"""How long dealing an arrow board takes: `python benchmarks/deal.py`."""

import argparse
import time
from collections import Counter
from random import SystemRandom
from statistics import mean, quantiles

from patternhall.engine.hidden_patterns import find_matches
from patternhall.engine.hidden_patterns.deal import deal_sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=10_000)
    boards = max(2, parser.parse_args().boards)
    rng = SystemRandom()
    times_ms = []
    counts: Counter[int] = Counter()
    for _ in range(boards):
        began = time.process_time()
        sheet = deal_sheet(rng)
        times_ms.append((time.process_time() - began) * 1000)
        counts.update(len(find_matches(sheet["board"], target)) for target in sheet["targets"])
    print(f"{boards} boards from the system's randomness, in CPU time")
    print(f"mean {mean(times_ms):.2f} ms, 99th percentile {quantiles(times_ms, n=100)[98]:.2f} ms")
    shares = (f"{count}: {counts[count] / counts.total():.0%}" for count in sorted(counts))
    print(f"matches of a target  {', '.join(shares)}")


if __name__ == "__main__":
    main()
