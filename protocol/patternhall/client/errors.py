"""What the client raises."""


class ClientError(Exception):
    """Any error of this library."""


class Refused(ClientError):
    """The server answered with an `error`. Later servers may have more codes."""

    def __init__(
        self,
        code: str,
        message: str,
        retry_ms: int | None = None,
        limit: str | None = None,
        applied: bool = False,
    ) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.retry_ms = retry_ms
        self.limit = limit
        self.applied = applied


class BotFailed(Exception):
    """A bot cannot go on with its game. The message says all, so it needs no traceback."""


class Disconnected(ClientError):
    """The client has no connection and has stopped trying. `close_code` is the last, if any."""

    def __init__(self, message: str, close_code: int | None = None) -> None:
        super().__init__(message)
        self.close_code = close_code
