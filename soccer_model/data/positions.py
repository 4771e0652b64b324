"""Positions as sources spell them: in words, or in FBref's, Understat's and others' codes."""

import re

SUBSTITUTE = "Substitute"

# The first pattern that fits a position counts, so that a wing back is not a winger.
_PATTERNS = {
    SUBSTITUTE: r"sub\w*|bench",
    "Goalkeeper": r"gk?p?|goal ?(ie|keeper)|keeper",
    "Defender": r"d[fclr]?|def|[lr]?c[bd]|[lrf]b|[lr]?wb|sw|(.* |full|wing|cent\w+)?back|sweeper"
    r"|cent\w+ half|(.* )?defen(der|ce|se)",
    "Midfielder": r"m[fclr]?|[lrc]?[cda]?mf?|[lr]c[da]m|[da]m[fclr]|playmaker"
    r"|(.* )?mid(field(er)?)?",
    "Forward": r"f[wcrl]?|fw[dlr]|s[ts]|[lr]?[clr]f|[lr]st|[lr]?wf?|[lr]s|att(ack(er)?)?"
    r"|(.* )?(forward|striker|wing(er)?)",
}


def position(text: str) -> str | None:
    """Of several, as in FW,MF or Forward/Winger, the first counts."""
    first = re.split(r"[,/;|(]| - ", text.lower())[0]
    words = re.findall(r"[a-z]+", first)
    # Codes and roles are listed, as in FW MF, while other words make one name, as in Left Wing.
    codes = all(len(word) <= 3 for word in words) and "mid" not in words[1:]
    listed = codes or words[0] in ("defender", "midfielder", "forward")
    for candidate in words[:1] if listed else [" ".join(words), *words]:
        for name, pattern in _PATTERNS.items():
            if re.fullmatch(rf"(?:{pattern})s?", candidate):
                return name
    return None
