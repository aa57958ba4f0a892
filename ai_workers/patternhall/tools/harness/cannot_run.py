"""How a tool says that it cannot begin."""


class CannotRun(Exception):
    """The run cannot take place. The message is for the user."""
