"""The top of the Match page: the result, every count, and the likely line-ups."""

import pandas as pd

from soccer_model.answers.overview import Overview
from soccer_model.data.schema import POSITIONS
from soccer_model.ui import cards, markup
from soccer_model.ui.markup import Html, tag


def draw(whole: Overview, dataset: str, shades: list[str]) -> None:
    first = next(iter(whole.matches.values()))
    scorelines = [match.scoreline for match in whole.matches.values() if match.scoreline]
    rows = (
        tag(
            "div.row",
            tag(
                "div.chances",
                tag("b", f"{match.home.mean:.1f}"),
                tag("span", f"Expected {stat.words}"),
                tag("b", f"{match.away.mean:.1f}"),
            ),
            markup.bar([match.home.mean, match.away.mean], shades),
        )
        for stat, match in sorted(whole.matches.items(), key=lambda item: not item[0].is_score)
    )
    results = (cards.result([*each.result.values()], shades) for each in scorelines)
    panel = tag("div.panel", cards.names(first.teams, dataset), *results, *rows)
    if not (whole.squads and (elevens := whole.line_ups)):
        markup.draw(tag("div.overview", panel))
        return
    halves = (_half(*side, whole.squads.name) for side in zip(elevens, shades, strict=True))
    about = "Likely line-ups, with each player's chance of starting"
    pitch = tag("div.pitch", *halves, role="group", aria_label=about)
    markup.draw(
        tag("div.overview.lined", panel, tag("div", pitch, tag("small.quiet", f"{about}.")))
    )


def _half(eleven: pd.DataFrame, shade: str, dataset: str) -> Html:
    def shirt(player: str, name: str, chance: float) -> Html:
        number = tag(
            "b", f"{chance:.0%}" if chance < 0.995 else ">99%", style=f"border-color:{shade}"
        )
        return tag("a", number, name, href=markup.of_player(player, dataset))

    ranks = (eleven[eleven.position == position] for position in POSITIONS)
    return tag(
        "div.half",
        *(
            tag("div.rank", *map(shirt, r.index, r.name, r.p_start, strict=True))
            for r in ranks
            if len(r)
        ),
    )
