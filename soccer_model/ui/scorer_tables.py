"""The Scorers page's small tables, as rows of worded figures."""

from soccer_model.answers.scorers import Player, Scorers
from soccer_model.answers.words import figure, percent, span
from soccer_model.distributions.counts import Counts
from soccer_model.ui import markup

Row = dict[str, str]


def chance(player: Player, dataset: str, shade: str) -> Row:
    stat = player.stat
    row = {
        "Player": markup.joined(
            [markup.dot(shade), markup.player(player.id, player.label, dataset), player.fixture]
        ),
        "To score" if stat.yes_or_no else f"Expected {stat.words}": figure(player.mean, stat),
        "95% HDI": span(player.hdi, stat) if player.hdi else "none",
    }
    odds = {"Fair odds": f"{1 / player.mean:,.2f}"} if stat.yes_or_no else {}
    return row | odds | {"Record": player.record}


def lines(player: Player, counts: Counts) -> Row:
    overs = {line: counts.over(line) for line in player.stat.lines}
    return {
        "Player": player.label,
        "95% HDI of one match": "{} to {} ({:.0%})".format(*counts.hdi()),
    } | {
        f"Over {line}": f"{percent(over)}, fair at {1 / over:,.2f}"
        if over > 1e-4
        else percent(over)
        for line, over in overs.items()
    }


def against_position(answer: Scorers, player: Player, estimate: float | None) -> Row:
    above, clear = answer.above_position(player), answer.is_clear_of_position(player)
    row = {
        "Player": player.label,
        "Position's mean": figure(answer.peers(player).mean, player.stat),
        "HDI wholly above the position's": {True: "Yes", False: "No", None: "–"}[clear],
        "Probability of being above it": "–" if above is None else percent(above),
    }
    return row if estimate is None else row | {"Logistic": f"{estimate:.1%}"}


def against_others(answer: Scorers, player: Player) -> Row:
    stat = player.stat
    claim = "being likelier to score" if stat.yes_or_no else f"averaging more {stat.words}"
    return {f"Probability of {claim}": player.label} | {
        f"than {other.label}": "–"
        if other is player
        else percent(answer.likelier(player, other) or 0)
        for other in answer.players
    }
