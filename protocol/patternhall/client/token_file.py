"""Tokens in a file, so that a bot is the same player each time it runs."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from patternhall.client.errors import ClientError

NEXT = "#next"


class TokenFile(NamedTuple):
    """A file that keeps a bot's token for each server.

    Each line is a server's address and a token, so that no server is sent another's.
    """

    path: Path
    url: str

    def read(self) -> str | None:
        return self._tokens().get(self.url)

    def read_next(self) -> str | None:
        """Read the replacement token, which the server may or may not have stored."""
        return self._tokens().get(self.url + NEXT)

    def save(self, token: str, next_token: str | None = None) -> None:
        """Write the file so that only its owner can read it, and it is never half written."""
        before = self._tokens()
        tokens = before | {self.url: token}
        if next_token:
            tokens[self.url + NEXT] = next_token
        elif before.get(self.url) != token:
            tokens.pop(self.url + NEXT, None)
        if tokens == before:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as draft:
                draft.writelines(f"{url} {each}\n".encode() for url, each in tokens.items())
            os.replace(draft.name, self.path)
        except OSError as problem:
            raise ClientError(f"cannot save the token in {self.path}: {problem}") from None

    def _tokens(self) -> dict[str, str]:
        try:
            lines = self.path.read_text(encoding="utf-8-sig").splitlines()
            return dict(line.split() for line in lines if line.strip())
        except FileNotFoundError:
            return {}
        except OSError as problem:
            raise ClientError(f"cannot read tokens from {self.path}: {problem}") from None
        except UnicodeDecodeError:
            raise ClientError(f"{self.path} is not UTF-8: save the file as UTF-8") from None
        except ValueError:
            raise ClientError(f"each line of {self.path} must be an address and a token") from None
