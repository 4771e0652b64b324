"""The two classic questions, each as a link with a small chart."""

from functools import cache

import numpy as np

from soccer_model import models
from soccer_model.answers.scorers import scorers
from soccer_model.answers.shots import shots
from soccer_model.charts import kits
from soccer_model.statistics import Subject
from soccer_model.store.library import DEFAULTS
from soccer_model.ui import cards, frame, markup
from soccer_model.ui.markup import Html, tag

TEAM, PLAYERS = "Manchester United", ("Neymar", "Lionel Messi")


@cache
def strip() -> Html:
    return tag("div.classics", _shots(), _scorers())


def _panel(address: str, title: str, answer: str, *charts: Html) -> Html:
    words = tag("span", tag("b", title), answer)
    return tag("a.panel", words, tag("div.layers", *charts), href=address)


def _shots() -> Html:
    model, dataset = models.NEGATIVE_BINOMIAL.name, DEFAULTS[Subject.TEAM]
    answer = shots(TEAM, 0.75, model=model, dataset=dataset)
    heights, (low, high) = answer.pmf[:36] / answer.pmf.max(), answer.hdi
    return _panel(
        markup.href(frame.SHOTS.name, team=TEAM, win=75, model=model, dataset=dataset),
        f"{TEAM} at 75%",
        f"Expect {answer.mean:.1f} shots, on matches to {answer.source.last_date[:4]}.",
        cards.spread(heights, markup.shade(TEAM), f"Likely shots: {low} to {high}"),
    )


def _scorers() -> Html:
    dataset = DEFAULTS[Subject.PLAYER]
    answer = scorers(PLAYERS, dataset=dataset)
    shades = kits.colours({player.name: player.team for player in answer.players})
    masses = np.array([p.chance.bin_masses(np.linspace(0, 0.7, 57)) for p in answer.players])
    first, second = (player.mean for player in answer.players)
    return _panel(
        markup.href(frame.SCORERS.name, player=PLAYERS, dataset=dataset),
        "Neymar against Messi",
        f"{first:.0%} and {second:.0%} to score, on matches to {answer.source.last_date[:4]}.",
        *(
            cards.spread(own / masses.max(), shade, f"Where {name}'s chance may lie")
            for own, (name, shade) in zip(masses, shades.items(), strict=True)
        ),
    )
