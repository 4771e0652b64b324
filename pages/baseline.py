import streamlit as st

from soccer_model import models
from soccer_model.answers.about import ABOUT
from soccer_model.answers.players import directory
from soccer_model.charts import data, style
from soccer_model.data.schema import POSITIONS
from soccer_model.models.player.logistic import Accuracy, LogisticTables
from soccer_model.models.player.roster import Roster
from soccer_model.ui import choose, controls, frame, markup, provenance, show


def draw() -> None:
    dataset, stat = choose.heading(frame.BASELINE)
    show.require(dataset, models.LOGISTIC, stat)
    fit = dataset.fit(models.LOGISTIC, stat)
    provenance.uses(fit.model)
    roles = models.LOGISTIC.roles(fit).filter(POSITIONS)
    own, never = fit.tables[Accuracy].accuracy.accuracy
    show.answer(
        f"It calls {own:.2%} of appearances right. Never predicting a goal gets {never:.2%}."
    )
    st.markdown(
        f"{ABOUT[fit.model].summary} Goals are so rare that accuracy says almost nothing; the "
        "track record's log loss does."
    )

    left, right = st.columns([3, 1])
    with left:
        chosen = [player for player in choose.players(dataset) if player in roles.index]
    with right:
        position = controls.select("Position", "position", roles.columns, roles.columns[-1])
    if chosen:
        labels, usual = directory(dataset).labels, fit.tables[Roster].players.position
        show.summary(
            [
                {"Player": markup.player(player, labels[player], dataset.name)}
                | {
                    name: markup.tag("b", f"{x:.1%} ●") if name == usual[player] else f"{x:.1%}"
                    for name, x in roles.loc[player].items()
                }
                | {"Mean": f"{roles.loc[player].mean():.1%}"}
                for player in chosen
            ]
        )
        st.caption(
            "Each player's chance of scoring in every position, whether or not they have played "
            "there. A dot marks their own."
        )
    else:
        st.info("Choose a player with a record to see their chance in every position.")

    within = roles[position][fit.tables[LogisticTables].played[position]]
    figure = data.spread(
        within,
        f"Chance of scoring as a {position.lower()}",
        "Players",
        style.colour(position),
        ".1~%",
    )
    show.chart(
        figure,
        "logistic",
        f"The {len(within):,} players who have appeared as a {position.lower()}. Their mean is "
        f"{within.mean():.1%}.",
    )


frame.run(frame.BASELINE, draw)
