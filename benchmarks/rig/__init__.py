"""The parts that scenarios are built from: servers, players, the load and its meter."""
