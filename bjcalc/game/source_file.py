"""The file that a game or a side bet was read from."""

from typing import NamedTuple


class SourceFile(NamedTuple):
    path: str
    sha256: str
