"""Decodes a text file, and rejects names that a wrong code page has garbled."""

import re
from collections.abc import Iterable

import charset_normalizer

from soccer_model.errors import SoccerModelError

_ADVICE = "Save it as CSV UTF-8."
_LEGACY_ENCODING = "cp1252"
_UTF8_LETTER = re.compile(rb"[\xc3-\xde][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
# Almost any bytes are valid Windows-1252, but other code pages' letters become these.
_GARBLED_WORD = re.compile(
    r"[^\W\d_][¥¹³¯¿±¶¦¬]|[£¥¯¼¾¦¬ª](?=[^\W\d_]{2})|[a-z][ìºþ][a-z]|øí|[À-ÿ]{4}"
)
_OTHER_CODE_PAGES = ("cp1250", "cp1251", "cp1254", "cp1257", "iso8859_2", "mac_roman", "cp932")


def detect_encoding(content: bytes, label: str) -> str:
    """Return UTF-8, UTF-16 or Windows-1252: the first that decodes all of `content`.

    Statistical detection is off, because a table has too little prose to tell code pages apart.
    """
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=1.0,
        cp_isolation=["utf_8", "utf_16", _LEGACY_ENCODING],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise SoccerModelError(f"{label} is not text in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
    if match.encoding == _LEGACY_ENCODING:
        _require_western_text(content, label)
    return match.encoding


def _require_western_text(content: bytes, label: str) -> None:
    if _UTF8_LETTER.search(content):
        line = content.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise SoccerModelError(
            f"{label}, line {line}: a byte is not valid UTF-8, which is the encoding of the rest "
            "of the file. Retype that line."
        )
    text = content.decode(_LEGACY_ENCODING)
    if garbled := _GARBLED_WORD.search(text):
        line = text.count("\n", 0, garbled.start()) + 1
        raise SoccerModelError(
            f"{label}, line {line}: the encoding is not UTF-8, UTF-16 or Windows-1252, so names "
            f"would be garbled. {_ADVICE}"
        )


def require_one_encoding(names: Iterable[str]) -> None:
    """Raise if one of `names` is another as Windows-1252 shows it, as Plzeò is Plzeň."""
    accented = {name for name in names if not name.isascii()}
    for name in sorted(accented):
        for code_page in _OTHER_CODE_PAGES:
            garbled = name.encode(code_page, "replace").decode(_LEGACY_ENCODING, "replace")
            if garbled != name and garbled in accented:
                raise SoccerModelError(
                    f"The file that has '{garbled}' for '{name}' is in the encoding {code_page}. "
                    + _ADVICE
                )
