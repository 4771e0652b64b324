import shutil
import subprocess
import sys

import pandas as pd
import pytest

import soccer_model
from soccer_model.cli.serve import serve
from tests.helpers import cli, cli_json


def test_answers_are_pythons():
    found, answer = (
        cli_json("shots", "Man Utd", "--win-prob", 0.75),
        soccer_model.shots("Manchester United", 0.75),
    )
    assert (found["mean"], tuple(found["hdi"]), found["pmf"]) == (
        answer.mean,
        answer.hdi,
        list(answer.pmf),
    )
    assert found["hdi_mass"] == pytest.approx(
        sum(found["pmf"][found["hdi"][0] : found["hdi"][1] + 1])
    )
    found = cli_json("scorers", "Neymar", "Messi", "--model", "scorer-match", "--win-prob", 0.75)
    players = soccer_model.scorers(["Neymar", "Messi"], win_prob=0.75).players
    assert [(p["name"], p["mean"], tuple(p["hdi"])) for p in found["players"]] == [
        (p.name, p.mean, p.hdi) for p in players
    ]
    assert set(found["positions"]["Forward"]) == {"mean", "hdi"}
    assert (
        cli_json("match", "Arsenal", "Chelsea")["total"]["mean"]
        == soccer_model.match("Arsenal", "Chelsea").total.mean
    )


def test_diagnose_gives_null_where_undefined():
    found = cli_json("diagnose", "--dataset", "champions-league-2018-2020")["models"]
    assert {name: figures["dic"] is None for name, figures in found.items()} == {
        "scorer": False,
        "scorer-match": True,
        "logistic": True,
    }
    assert (
        "3 models that share their rows, negative-binomial predicts best" in cli("diagnose").stdout
    )


def test_a_datasets_whole_life(home, files, tmp_path):
    report = cli("check", files["matches"]).stdout
    read, verdict = report.splitlines()
    assert verdict.startswith("A fit is possible. For shots: poisson")
    assert read in cli("fit", files["matches"], "--name", "my league", "--model", "match").stdout
    assert "my league (2023-08-19 to 2024-02-24)" in cli("list").stdout
    assert (
        cli_json(
            "forecast", files["fixtures"], "--dataset", "my league", "--out", tmp_path / "f.csv"
        )["rows"]
        == 8
    )
    header = [
        "date",
        "team",
        "opponent",
        "at_home",
        "stat",
        "mean",
        "hdi_low",
        "hdi_high",
        "over_5.5",
    ]
    assert list(pd.read_csv(tmp_path / "f.csv"))[:9] == header
    assert set(
        cli_json("track-record", "--dataset", "my league", "--from", "2024-02-20")["shots"]
    ) == {"league-mean", "gap", "match"}
    assert cli("remove", "my league").returncode == 0
    assert "my league" not in cli("list").stdout


def test_backtest_writes_rows_and_prints_scores(files, tmp_path):
    result = cli(
        "backtest",
        files["appearances"],
        "--from",
        "2024-02-20",
        "--model",
        "scorer",
        "--out",
        tmp_path / "b.csv",
    )
    rows = pd.read_csv(tmp_path / "b.csv")
    assert {"date", "player", "model", "stat", "observed", "mean", "log_score"} <= set(rows)
    assert f"{rows[rows.model == 'scorer'].log_score.mean():.4f}" in result.stdout


@pytest.mark.parametrize("command", ["forecast", "backtest"])
def test_out_replaces_only_its_own_file_unless_told_and_never_an_input(files, tmp_path, command):
    folder = shutil.copytree(files["matches"].parent, tmp_path / "data")
    if command == "forecast":
        for kind in ("matches", "appearances"):
            (folder / f"{kind}.csv").unlink()
        (folder / "fixtures.csv").write_text("date,home,away\n2017-02-01,Hull,Stoke\n")
    options = (
        ["--from=2024-02-20", "--model=gap", "--model=position-mean"]
        if command == "backtest"
        else []
    )

    def run(out, *more):
        return cli(command, folder, f"--out={out}", *options, *more)

    out, before = tmp_path / "out.csv", (folder / "fixtures.csv").read_text()
    assert "also an input" in run(folder / "fixtures.csv", "--replace").stderr
    assert "writes CSV" in run(tmp_path / "out.xlsx").stderr
    assert [run(out).returncode, run(out).returncode] == [0, 0]
    annotated = out.read_text().replace("\n", ",my notes\n")
    out.write_text(annotated)
    assert "use --replace" in run(out).stderr
    assert (out.read_text(), (folder / "fixtures.csv").read_text()) == (annotated, before)
    assert run(out, "--replace").returncode == 0
    assert "my notes" not in out.read_text()


def test_check_maps_headings_and_says_what_is_unused_and_whether_it_can_be_fitted(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Tag;Heim;Gast;SH;SG;Zuschauer\n17.08.2024;A;B;9;8;500\n"
    )
    mapping = ["date=Tag", "home=Heim", "away=Gast", "home_shots=SH", "away_shots=SG"]
    found = cli_json("check", path, *(f"--column={pair}" for pair in mapping))
    assert (found["total_shots"], found["unused_columns"], found["can_fit"]) == (
        17,
        ["Zuschauer"],
        False,
    )
    assert "Too few matches" in found["obstacles"][0]
    for pair, cause in {
        "Heim=home": "no column 'Heim'",
        "home=Hiem": "heading 'Hiem'",
        "home": "OURS=THEIRS",
    }.items():
        assert cause in cli("check", path, f"--column={pair}").stderr


def test_american_odds_are_not_taken_for_options():
    assert cli_json("match", "Arsenal", "Chelsea", "--odds", "-200", "+300", "+600") == cli_json(
        "match", "Arsenal", "Chelsea", "--odds", "1.5", "4", "7"
    )


def test_errors_are_one_plain_line(home, files, tmp_path):
    (tmp_path / "few.csv").write_text("\n".join(files["matches"].read_text().splitlines()[:5]))
    for arguments, cause in [
        (["shots", "Nowhere"], "no team 'Nowhere'"),
        (["check", "missing.csv"], "no file missing.csv"),
        (["fit", tmp_path / "few.csv", "--name", "x"], "Too few matches"),
        (["fit", files["matches"], "--name", "x", "--model", "scorer"], "fitted to appearances"),
        (["forecast", files["fixtures"], "--out", files["fixtures"]], "would be overwritten"),
        (
            ["backtest", files["matches"], "--from", "01/02/2024", "--out", tmp_path / "x"],
            "not a clear date",
        ),
    ]:
        result = cli(*arguments)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert cause in result.stderr
    assert not [*home.rglob("manifest.json")]


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("import soccer_model.cli", "pandas streamlit numpy"),
        (
            "import soccer_model as s; s.shots('Lyon').mean; s.scorers(['Neymar'])",
            "cmdstanpy arviz_stats scipy sklearn streamlit",
        ),
    ],
)
def test_answers_need_no_heavy_imports(code, heavy):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    )
    assert not set(heavy.split()) & set(loaded.split())


@pytest.mark.parametrize(
    ("host", "editable", "small"),
    [("127.0.0.1", "", False), ("0.0.0.0", "", True), ("::1", "0", True)],
)
def test_a_read_only_server_takes_no_large_upload(monkeypatch, host, editable, small):
    flags = []
    monkeypatch.setenv("SOCCER_MODEL_EDITABLE", editable)
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, **_: flags.extend(words))
    serve(host=host)
    assert ("--server.maxUploadSize=1" in flags) == small
    assert ("--server.allowedHosts=*" in flags) == (host == "0.0.0.0")
