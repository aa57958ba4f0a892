"""The edges: the only code that touches the reactor, sockets, processes, drivers or real time."""
