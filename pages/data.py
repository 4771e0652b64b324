import streamlit as st

from soccer_model.charts import chances, data
from soccer_model.data.schema import POSITIONS
from soccer_model.evaluation.descriptions import Counted, PlayerData, TeamData
from soccer_model.statistics import Kind, Statistic, Subject
from soccer_model.store.dataset import Dataset
from soccer_model.ui import choose, controls, frame, show
from soccer_model.ui.text import plain

_VIEWS = {
    Subject.TEAM: ["Sample sizes", "Team means", "Win probability"],
    Subject.PLAYER: ["Positions", "A player"],
}
_FILES_NAMED = 8


def one_player(dataset: Dataset, tables: PlayerData, stat: Statistic) -> None:
    with st.container(width=420):
        player = choose.player(dataset)
    if player not in tables.by_season.index:
        frame.stop("Choose a player with a record to see it.")
    totals = {"position": tables.by_position, "season": tables.by_season}
    for column, (key, table) in zip(st.columns(2), totals.items(), strict=True):
        with column:
            figure = chances.shares(table.loc[[player]].set_index(key), key.capitalize(), stat)
            show.chart(figure, f"by-{key}", f"How often they had {stat.one}, by {key}.")
    if (rows := dataset.rows.get(Kind.APPEARANCES)) is None:
        st.caption(
            "This dataset holds totals only. Fit a file of appearances to see a record match "
            "by match."
        )
    else:
        figure = chances.by_match(rows[rows.player_id == player], stat)
        show.chart(figure, "by-match", "One point for each appearance.")


def source(dataset: Dataset, stat: Statistic) -> None:
    read = dataset.manifest["source"]
    first, rest = read["files"][:_FILES_NAMED], read["files"][_FILES_NAMED:]
    files = ", ".join(first) + (f" and {len(rest)} more" if rest else "")
    st.markdown(f"**Credit.** {plain(' '.join(read['credits']) or 'Your own files.')}")
    st.markdown(
        f"**Files.** {plain(files)}. Fitted on {dataset.manifest['fitted_at'][:10]} with seed "
        f"{dataset.seed}."
    )
    st.markdown("**What was read and left out.**")
    report = str(dataset.report(stat.subject.kind))
    st.text("\n".join([report, *read.get("unused", []), *dataset.manifest["skipped"]]))
    show.summary(
        [
            {"Model": fit.model.name, "Rows fitted": f"{fit.info['observations']:,}"}
            for fit in dataset.fits(stat)
        ]
    )


def draw() -> None:
    dataset, stat = choose.heading(frame.DATA)
    tables, unit = dataset.data(stat), stat.unit
    histogram = tables[Counted].histogram.rows
    mean, variance = data.moments(histogram)
    each = f"{unit.capitalize()} in one match"
    show.answer(
        f"A {stat.subject.value} averages {mean:.3g} {unit} a match. The variance is "
        f"{variance:.3g}, which is {variance / max(mean, 1e-9):.2f} times what a Poisson would "
        "have."
    )

    match controls.tabs("Counts", *_VIEWS[stat.subject], "Source"):
        case "Counts":
            reading = (
                "Bars that spread wider than the line are overdispersion: more variation than one "
                "shared rate explains."
            )
            show.chart(data.against_poisson(histogram, each), "counts", reading)
        case "Sample sizes":
            reading = (
                "One bar a team. Those with few matches are the ones that pooling helps most. The "
                "classic models use about half of each team's."
            )
            show.chart(data.sample_sizes(tables[TeamData].teams, unit), "sample-sizes", reading)
        case "Team means":
            figure = data.spread(tables[TeamData].teams["mean"], f"Mean {unit} a match", "Teams")
            reading = "How teams' averages are spread, which is what the hierarchy learns."
            show.chart(figure, "team-means", reading)
        case "Win probability" if tables[TeamData].by_chance.empty:
            st.info(
                "This dataset has too few odds. Add home_odds, draw_odds and away_odds to its file "
                "and fit it again."
            )
        case "Win probability":
            reading = (
                "The mean in each 5-point band of win probability, with one standard deviation "
                "either side."
            )
            figure = data.by_chance(tables[TeamData].by_chance, each)
            show.chart(figure, "by-win-probability", reading)
        case "Positions":
            shares = tables[PlayerData].positions.filter(POSITIONS, axis=0)
            reading = f"How often a match in each position brought {stat.one}."
            show.chart(chances.shares(shares, "Position", stat), "positions", reading)
        case "A player":
            one_player(dataset, tables[PlayerData], stat)
        case "Source":
            source(dataset, stat)


frame.run(frame.DATA, draw)
