"""Checks single shots, which say where players shoot from."""

import pandas as pd

from soccer_model.data import limits, schema
from soccer_model.data.report import Report
from soccer_model.statistics import Kind


def check_attempts(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    limits.enforce(len(table), limits.APPEARANCES, "shots")
    length, width = schema.PITCH
    on_pitch = (table.out <= length) & (table.across.abs() <= width / 2)
    table = report.drop(table, ~on_pitch, "no place on the pitch")
    report.totals = {"players": table.player_id.nunique()}
    table = schema.completed(Kind.ATTEMPTS, table, "file", "line")
    return table.sort_values("date", kind="stable", ignore_index=True)
