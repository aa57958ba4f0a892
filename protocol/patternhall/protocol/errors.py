"""Refusing a request: the exception that becomes an `error` reply."""

import re
from typing import Any

import msgspec

from patternhall.protocol.replies import Code, Error

_PLAIN_WORD = re.compile(r"[\w.-]{1,40}", re.ASCII)


class Refusal(Exception):
    """A request that gets an `error`."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(message)
        self.error = Error(code, message, **details)

    def answering(self, request_id: int | None) -> Error:
        return msgspec.structs.replace(self.error, id=request_id)


def quoted(text: object) -> str:
    """A client's word, fit to repeat in a message."""
    return repr(text) if isinstance(text, str) and _PLAIN_WORD.fullmatch(text) else "that"


def unavailable(cause: str = "the store cannot be reached or is full") -> Refusal:
    return Refusal("unavailable", f"{cause}: send the same request again shortly", retry_ms=1000)
