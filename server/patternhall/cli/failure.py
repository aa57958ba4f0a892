"""How a subcommand gives up."""


class Failure(Exception):
    """Ends the command with one line on stderr and exit status 1."""
