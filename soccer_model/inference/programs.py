"""The Stan programs as text."""

import hashlib
import re
from functools import cache

from soccer_model import paths


@cache
def source(name: str) -> str:
    """A program with its includes written out."""
    text = (paths.STAN / name).read_text(encoding="utf-8")
    return re.sub(r"(?m)^ *#include (\S+)\n", lambda match: source(match[1]), text)


def digest(name: str) -> str:
    return hashlib.sha256(source(name).encode()).hexdigest()
