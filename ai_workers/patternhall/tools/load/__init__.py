"""The load generator, which the benchmarks share, and the test that finds a server's capacity.

`ramp` raises the number of players in steps. Each process of its `crew` holds one `crowd`, whose
`drivers` play the moves that the `generator` schedules and times.
"""
