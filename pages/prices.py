from typing import Any

import pandas as pd
import streamlit as st

from soccer_model.answers import betting_record
from soccer_model.answers.value import SUSPICIOUS, Value, of_text
from soccer_model.charts import bets as charts
from soccer_model.data import bet_text
from soccer_model.ui import choose, controls, frame, jobs, sheet_editor, show
from soccer_model.ui.text import plain, plain_lines

_CHARTED, _MOST_CAUSES = 10, 20
_KELLY = {"No stakes": None, "¼ Kelly": 0.25, "½ Kelly": 0.5, "Full Kelly": 1.0}
_FORMAT = (
    "Each row needs **home**, **away**, **market**, **pick** and **odds**, and may have a "
    "**subject** (a team or player), **line**, **stake**, **date** and **bookmaker**. The markets "
    f"are {', '.join(map(plain, bet_text.MARKETS))}. A pick is over, under, "
    "home, draw, away, yes, no, or a score such as 2-1."
)


def listing(rows: pd.DataFrame) -> None:
    columns: dict[str, Any] = {
        "match": "Match",
        "bet": "Bet",
        "odds": ("Odds", "%.2f"),
        "fair_odds": ("Fair odds", "%.2f", "The price at which the bet breaks even."),
        "probability": ("Wins", "%.1f%%", "A half win counts as half."),
        "push": ("Push", "%.1f%%"),
        "edge": ("Edge", "%+.1f%%", "The expected profit, as a share of the stake."),
        "hdi": st.column_config.TextColumn("95% HDI", help=show.HDI),
        "p_positive": ("Positive", "%.0f%%", "The chance that the true edge is above zero."),
        "kelly": ("Suggested", "%.2f%%", "A share of your bankroll."),
        "stake": ("Stake", "%.2f"),
        "margin": ("Margin", "%.1f%%", "The bookmaker's, where the sheet has every side."),
        "linked": ("Linked", "%d", "Other bets on this match, which depend on this one."),
        "bookmaker": "Bookmaker",
    }
    optional = rows[["push", "kelly", "stake", "margin", "linked", "bookmaker"]]
    unused = [name for name, column in optional.items() if not column.dropna().astype(bool).any()]
    hdi = [f"{a:+z.0%} to {b:+z.0%}" for a, b in zip(rows.edge_low, rows.edge_high, strict=True)]
    rows = rows.drop(columns=unused).assign(match=rows.home + " v " + rows.away, hdi=hdi)
    show.table(rows, columns, height=min(738, 38 + 35 * len(rows)))


def ranking(answer: Value) -> None:
    if len(believed := answer.rows[~answer.rows.suspicious]):
        listing(believed)
    show.download(answer.to_frame, "value", "Download the ranking")
    if len(believed):
        reading = "The largest edges, each with its 95% HDI. Right of the line, the price is good."
        show.chart(charts.edges(believed.head(_CHARTED)), "edges", reading)
    st.caption(plain(" ".join(answer.notes)))


def past_returns() -> None:
    show.section("Would it have made money?")
    st.markdown(plain(betting_record.in_words()))
    with st.expander("By market"):
        show.summary(
            [
                {
                    "Market": row["market"],
                    "Fixture's odds": "Seen" if row["with_odds"] else "Not seen",
                    "Bets": f"{row['bets']:,}",
                    "Expected": f"{row['expected']:+.1%}",
                    "Returned": f"{row['gain']:+.1%}",
                    "95% interval": f"{row['low']:+.1%} to {row['high']:+.1%}",
                }
                for row in betting_record.table().to_dict("records")
            ]
        )


def priced(answer: Value) -> None:
    if len(answer.rows):
        show.answer(answer.headline)
    if causes := answer.causes:
        st.warning(plain_lines("\n".join(causes[:_MOST_CAUSES])))
        show.download(lambda: answer.left_out, "left-out", "Download every row that was left out")
    if answer.rows.empty:
        return
    with st.container():
        if len(doubted := answer.rows[answer.rows.suspicious]):
            st.warning(f"**Check these first.** {SUSPICIOUS}", icon=":material/warning:")
            listing(doubted)
    can_record = jobs.editable() and answer.rows.stake.notna().any()
    with st.container():
        if can_record and st.button("Record the rows that have a stake", type="primary"):
            st.success(plain(answer.record()))
            frame.link(frame.LEDGER, "See them in the ledger", tab="Bets")
    with st.container():
        ranking(answer)


def draw() -> None:
    dataset, _ = choose.heading(frame.PRICES, of_one_statistic=False)
    text = sheet_editor.sheet(dataset)
    with st.container():
        if text.empty:
            st.caption(_FORMAT)
        elif (text.odds == "").all():
            st.info(
                "Edit your sheet, and type the odds that you want priced.", icon=":material/edit:"
            )
        else:
            with st.container(horizontal=True, gap="medium"):
                scopes = {"If they play": False, "If they start": True}
                if_starts = bool(controls.segments("Players", "show", scopes))
                kelly = controls.segments("Suggest", "kelly", _KELLY)
            priced(of_text(text, dataset, if_starts=if_starts, kelly=kelly))
    past_returns()


frame.run(frame.PRICES, draw)
