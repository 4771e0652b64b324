"""Joins the sheets of FPL-Core-Insights into matches, fixtures, appearances and squads."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from soccer_model.data.appearances import season_of
from soccer_model.data.layout import Shape
from soccer_model.data.readers import core, core_dates, core_sides, core_totals
from soccer_model.data.readers.core_players import build_squads, join_players
from soccer_model.data.report import Notes, mark_problems
from soccer_model.data.schema import SHOTS
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Kind

Sheets = Mapping[Shape, pd.DataFrame]

_ROW_COLUMNS = ["file", "line", "problem", "minutes", "folder"]
_DUPLICATE = "also in another file"
_UNFINISHED = "not in a finished Premier League match"


def join_seasons(
    sheets: Sheets, other_results: list[pd.DataFrame], notes: Mapping[Kind, Notes]
) -> dict[Kind, list[pd.DataFrame]]:
    """Return each season's tables. `other_results` are matches from other sources."""
    tables: dict[Kind, list[pd.DataFrame]] = defaultdict(list)
    for folder in sorted({folder for rows in sheets.values() for folder in rows.folder.unique()}):
        season = {shape: rows[rows.folder == folder] for shape, rows in sheets.items()}
        season = {shape: rows.reset_index(drop=True) for shape, rows in season.items() if len(rows)}
        _require_sheets(season, folder)
        for kind, table in _join_season(season, other_results, notes).items():
            tables[kind] += [table] if len(table) else []
    return tables


def _require_sheets(sheets: Sheets, folder: str) -> None:
    required = {Shape.CORE_MATCH: "matches.csv", Shape.CORE_TEAM: "teams.csv"}
    if {Shape.CORE_APPEARANCE, Shape.CORE_STATUS} & set(sheets):
        required[Shape.CORE_PLAYER] = "players.csv"
    if missing := [name for shape, name in required.items() if shape not in sheets]:
        raise SoccerModelError(
            f"The files of FPL-Core-Insights{f' for {folder}' if folder else ''} lack "
            f"{' and '.join(missing)}. Give the season's whole folder."
        )


def _join_season(
    sheets: Sheets, other_results: list[pd.DataFrame], notes: Mapping[Kind, Notes]
) -> dict[Kind, pd.DataFrame]:
    clubs = sheets[Shape.CORE_TEAM].groupby("code").name.last()
    matches = _join_teams(sheets[Shape.CORE_MATCH], clubs)
    matches = core_dates.correct_dates(matches, other_results, notes[Kind.MATCHES])
    matches = matches.assign(season=season_of(matches.date))
    tables = {Kind.MATCHES: matches[matches.finished], Kind.FIXTURES: matches[~matches.finished]}
    matches = matches[matches.problem.isna()].dropna(subset="date")
    finished = matches[matches.finished].drop(columns=_ROW_COLUMNS)
    if Shape.CORE_APPEARANCE in sheets:
        rows = _join_matches(sheets, Shape.CORE_APPEARANCE, finished, "player_id")
        rows = rows.assign(team=rows.team_code.map(clubs))
        appearances = _build_appearances(rows, sheets, finished, clubs, notes[Kind.APPEARANCES])
        partial = tables[Kind.MATCHES].match_id.isin(core_sides.cut_short(rows))
        problems = {"its players have more goals or shots than it does": partial}
        tables[Kind.APPEARANCES] = appearances
        tables[Kind.MATCHES] = core_sides.with_final_scores(
            mark_problems(tables[Kind.MATCHES], problems), appearances, notes[Kind.MATCHES]
        )
        if Shape.CORE_SHOT in sheets and sheets[Shape.CORE_SHOT].out.notna().any():
            shots = _join_matches(sheets, Shape.CORE_SHOT, finished, "shot_index")
            shots = shots.assign(goals=shots.outcome == "goal")
            tables[Kind.ATTEMPTS] = mark_problems(
                shots, {"an own goal": shots.outcome == "ownGoal"}
            )
    if Shape.CORE_STATUS in sheets:
        lists = sheets[Shape.CORE_STATUS], sheets[Shape.CORE_PLAYER]
        tables[Kind.SQUADS] = build_squads(*lists, matches, clubs)
    return {
        kind: rows.assign(player_id=rows.player_code) if "player_code" in rows else rows
        for kind, rows in tables.items()
    }


def _join_teams(rows: pd.DataFrame, clubs: pd.Series) -> pd.DataFrame:
    if rows.match_id.str[:5][rows.problem.isna()].nunique() > 1:
        raise SoccerModelError(
            "These files of FPL-Core-Insights are of several seasons, whose ids differ. Keep each "
            "season in a folder with a name such as 2025-2026."
        )
    # A match that has changed round can be listed twice. Distant rounds are fetched less often.
    rows = rows.sort_values(["finished", "round"], ascending=[False, True], kind="stable")
    rows = rows.assign(home=rows.home.map(clubs), away=rows.away.map(clubs))
    # A finished match without a shot is waiting for its statistics.
    pending = (rows[list(SHOTS)] == 0).all(axis=1)
    rows.loc[pending, core.STATISTIC_COLUMNS] = float("nan")
    unlisted = rows.home.isna() | rows.away.isna()
    return mark_problems(
        rows, {_DUPLICATE: rows.match_id.duplicated(), "a team is not in teams.csv": unlisted}
    )


def _join_matches(sheets: Sheets, shape: Shape, finished: pd.DataFrame, key: str) -> pd.DataFrame:
    """Add the match and player to each row of `shape`, which `key` identifies within a match."""
    rows = sheets[shape].merge(finished, "left", "match_id")
    rows = mark_problems(rows, {_UNFINISHED: rows.date.isna()})
    rows = join_players(rows, sheets[Shape.CORE_PLAYER])
    return mark_problems(rows, {_DUPLICATE: rows.duplicated(["match_id", key])})


def _build_appearances(
    rows: pd.DataFrame, sheets: Sheets, finished: pd.DataFrame, clubs: pd.Series, notes: Notes
) -> pd.DataFrame:
    totals = _select_round_totals(sheets, clubs)
    usable = core_sides.assign_sides(rows[rows.problem.isna()])
    usable = core_totals.separate_assists(usable, totals, notes)
    usable = core_totals.complete_appearances(usable, totals, finished, notes)
    usable["started"] = core_sides.infer_starts(
        usable, totals, sheets.get(Shape.CORE_LINE_UP), notes
    )
    usable = core_sides.reconcile_counts(usable, sheets.get(Shape.CORE_SHOT), notes)
    core_totals.report_differences(usable[usable.problem.isna()], totals, finished, notes)
    return pd.concat([usable, rows[rows.problem.notna()]], ignore_index=True)


def _select_round_totals(sheets: Sheets, clubs: pd.Series) -> pd.DataFrame:
    """Return the rows of `player_gameweek_stats.csv`, which a season may lack."""
    rosters = sheets[Shape.CORE_PLAYER]
    totals = rosters[:0].reindex(columns=[*rosters, *core.ROUND_TOTALS])
    if (statuses := sheets.get(Shape.CORE_STATUS)) is not None:
        totals = statuses[statuses.by_round].drop_duplicates(["player_id", "round"])
    totals = join_players(totals, rosters)
    return totals[totals.problem.isna()].assign(team=totals.team_code.map(clubs))
