"""The load generator, which the benchmarks share, and the test that finds a server's capacity.

`ramp` raises the number of players in steps. Each process of its `crew` holds one `crowd`, whose
`drivers` play the moves that the `generator` schedules and times.

Moves fall due at random times, whether or not the server keeps up. A move's latency runs from when
it was due, so a slow server cannot hide by slowing the test down.
"""
