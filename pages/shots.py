import streamlit as st

from soccer_model.answers.shots import Shots, shots
from soccer_model.answers.words import percent
from soccer_model.charts import counts as charts
from soccer_model.charts import kits, style
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.models.base import Model
from soccer_model.ui import choose, classics, controls, frame, markup, search, show
from soccer_model.ui.text import plain

_MOST_TEAMS = 4


def legend(teams: list[str], models: list[Model]) -> dict[charts.LegendEntry, tuple[str, Model]]:
    """Colours tell teams apart or, for one team, models."""
    if models[1:] and not teams[1:]:
        return {charts.LegendEntry(m.name, style.colour(m.name)): (teams[0], m) for m in models}
    shades = kits.colours(teams)
    return {
        charts.LegendEntry(f"{team}, {model}" if models[1:] else team, shades[team], dash): (
            team,
            model,
        )
        for team in teams
        for model, dash in zip(models, style.DASHES, strict=False)
    }


def headline(answers: list[Shots]) -> None:
    first = answers[0]
    several = any(other.fit is not first.fit for other in answers)
    show.answer(
        f"{first.headline} That is by the {first.fit.model} model." if several else first.headline
    )
    for other in answers[1:]:
        if other.fit is first.fit:
            st.markdown(plain(first.against(other)))
    if first.uses_win_prob:
        gain = first.gain_per_ten_points()
        st.markdown(
            f"Ten more points of win probability bring {abs(gain):.0%} "
            f"{'more' if gain >= 0 else 'fewer'} {first.fit.stat.words}."
        )


def chart(answers: dict[charts.LegendEntry, Shots], win: int, mass: int, line: float) -> None:
    stat = next(iter(answers.values())).fit.stat
    if controls.tabs("One match", "Across win probabilities") == "One match":
        unit = f"{stat.words.capitalize()} in one match, at a {win}% win probability"
        counts = {entry: answer.counts for entry, answer in answers.items()}
        show.chart(
            charts.distributions(counts, unit, mass / 100, line),
            "shots",
            f"The shading is one match's HDI: the shortest range with at least {mass}% of the "
            "probability. The long-run average, or rate, is known much more closely.",
        )
    else:
        sweeps = {entry: answer.sweep() for entry, answer in answers.items()}
        band = " The pale band is the HDI of one match." if len(answers) == 1 else ""
        show.chart(
            charts.sweep(sweeps, f"Average {stat.words} a match", win / 100),
            "shots-by-win-probability",
            f"Each line is the mean, in the {mass}% HDI of that long-run average.{band}",
        )


def draw() -> None:
    dataset, stat = choose.heading(frame.SHOTS)
    known = dataset.data(stat)[TeamData].teams
    busiest = known["mean"].sort_values(ascending=False).index.tolist()
    left, middle, right = st.columns(3)
    with left:
        names, example = (
            search.teams(busiest, busiest),
            classics.TEAM if classics.TEAM in busiest else busiest[0],
        )
        teams = search.several("Teams", "team", names, [example], _MOST_TEAMS)
    with middle:
        win = controls.slider("Win probability", "win", 1, 99, 50, format="%d%%")
    with right:
        models = choose.models(dataset, stat, [dataset.default_model(stat)])
    if not teams or not models:
        frame.stop(f"Choose a team and a model to see how many {stat.words} to expect.")

    top, plot = st.container(), st.container()
    figures, left, right = st.columns([3, 1, 1])
    with left:
        line = controls.line(
            int(known["mean"].mean()) + 0.5, stat.most, help="To go over or under."
        )
    with right:
        mass = controls.slider("HDI covers", "mass", 50, 99, 95, format="%d%%", help=show.HDI)
    answers = {
        entry: shots(team, win / 100, model=model, stat=stat, dataset=dataset, mass=mass / 100)
        for entry, (team, model) in legend(teams, models).items()
    }
    with top:
        headline(list(answers.values()))
    with figures:
        show.summary(
            [
                {
                    "Forecast": markup.tag(
                        "a", entry.name, href=markup.of_team(answer.team, dataset.name)
                    ),
                    "Mean": f"{answer.mean:.1f}",
                    f"{mass}% HDI of one match": "{} to {} ({})".format(
                        *answer.hdi, percent(answer.hdi_mass)
                    ),
                    f"{mass}% HDI of the average": "{:.1f} to {:.1f}".format(*answer.rate_hdi),
                    f"Over {line:g}": percent(answer.over(line)),
                }
                for entry, answer in answers.items()
            ]
        )
    st.caption(" ".join(dict.fromkeys(answer.meaning for answer in answers.values())))
    show.notes(note for answer in answers.values() for note in answer.notes)
    with plot:
        chart(answers, win, mass, line)


frame.run(frame.SHOTS, draw)
