"""What a saved track record says, in words."""

import numpy as np
import pandas as pd

from soccer_model.answers.verdicts import Verdict
from soccer_model.evaluation import baselines
from soccer_model.evaluation.record import LEFT_OUT, Record, tuned_on
from soccer_model.models.fit import Fit

_ERRORS = 3  # standard errors, which allows for three levels
_BASELINES = {
    baselines.LEAGUE_MEAN.name: "gives every team its league's average at home or away",
    baselines.GAP.name: "is a published rating of attack and defence",
    baselines.POSITION_MEAN.name: "gives every player their position's average",
    baselines.ROLE_MEAN.name: "gives a position's average as a starter or a substitute",
    baselines.LAST_TEN.name: "averages a player's last ten appearances in that role",
    baselines.LAST_FIVE.name: "goes by how many of the last five matches a player started",
}


def baselines_in_words(scores: pd.DataFrame) -> str:
    told = [f"{name} {_BASELINES[name]}." for name in scores.index if name in _BASELINES]
    return " ".join([f"Gain is the log score less that of {scores.index[0]}.", *told])


def _in_words(forecaster: str) -> str:
    return f"the {forecaster} {'baseline' if forecaster in baselines.BY_NAME else 'model'}"


def headline(record: Record, unit: str) -> tuple[str, str]:
    """Who forecast best and how well, and how sure its lead is, over a baseline at the least."""
    best, *others = record.scores.gain.sort_values(ascending=False).index
    row, first = record.scores.loc[best], f"The best forecasts came from {_in_words(best)}."
    if "cover_80" in row:
        first += f" They were off by {row.mae:.{1 if row.mae >= 1 else 2}f} {unit} on average."
    if "hdi_80_held" in row:
        first += (
            f" Their 80% HDIs held {row.hdi_80_held:.0%} of outcomes, where "
            f"{row.hdi_80_stated:.0%} was expected, since counts are whole."
        )
    # The runner-up, and the best of the other kind.
    unlike = [x for x in others if (x in baselines.BY_NAME) != (best in baselines.BY_NAME)]
    gaps = record.differences.set_index(["model", "against"]).loc[best]
    leads = (
        f"Its lead over {_in_words(other)}, {gap.gain:.4f} ± {gap.gain_se:.4f} in log score, "
        f"{'is unlikely to be luck' if gap.gain > 2 * gap.gain_se else 'may be luck'}."
        for other, gap in gaps.loc[list(dict.fromkeys([others[0], *unlike[:1]]))].iterrows()
    )
    return first, " ".join(leads)


def caveats(record: Record, fits: list[Fit]) -> list[str]:
    """What the backtest left out, and which models had seen its years."""
    row = record.scores.iloc[0]
    told = tuned_on([fit.model for fit in fits], row["first"], row["last"])
    lost = int(row.get("left_out", 0))
    return [*told, f"Left out {lost:,} {fits[0].stat.subject.kind}: {LEFT_OUT}."] if lost else told


def coverage(scores: pd.DataFrame) -> list[Verdict]:
    """By the randomised PIT, whose shares a right model has exactly."""
    verdicts, levels = [], np.array([50, 80, 95])
    for model, row in scores.iterrows():
        gaps = np.abs([100 * row[f"cover_{level}"] - level for level in levels])
        allowed = _ERRORS * np.sqrt(levels * (100 - levels) / row["rows"])
        text = f"{model}: its PIT coverage is off by at most {gaps.max():.1f} points."
        verdicts.append(Verdict(bool((gaps <= allowed).all()), text))
    return verdicts


def reliability(bins: pd.DataFrame) -> Verdict:
    if outside := (~bins.observed.between(bins.low, bins.high)).sum():
        return Verdict(
            False, f"In {outside} of {len(bins)} groups, the outcome strayed from the forecast."
        )
    return Verdict(True, "In every group, the outcome was about as was forecast.")
