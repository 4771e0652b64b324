"""Tries an installation as a user would: `python -m tests.installed SOURCE`.

SOURCE is a wheel, an sdist or a git URL. It goes into a new environment outside the checkout, whose
path has spaces and whose package folder must not be written to.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from soccer_model.data import simulate
from tests.browser import driver
from tests.mirror import mirror


def update(command, root, home):
    """From a simulated season in football-data.co.uk's layout."""
    headings = {"home": "HomeTeam", "away": "AwayTeam", "home_goals": "FTHG", "away_goals": "FTAG"}
    headings |= {"date": "Date", "home_shots": "HS", "away_shots": "AS"}
    season = simulate.template("matches").rename(columns=headings)[list(headings.values())]
    (folder := root / "site/football-data/mmz4281/2324").mkdir(parents=True)
    season.assign(Div="D1").to_csv(folder / "D1.csv", index=False, date_format="%d/%m/%Y")
    with mirror(root / "site") as sites:
        settings = os.environ | home | sites | {"SOCCER_MODEL_NOW": "2024-03-01T12:00Z"}
        subprocess.run(
            [command, "update", "--league=D1", "--model=poisson"],
            cwd=root,
            env=settings,
            check=True,
        )


with tempfile.TemporaryDirectory(prefix="a new user ") as folder:
    root, uv = Path(folder), [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, root / "env"], check=True)
    subprocess.run(
        [
            *uv,
            "pip",
            "install",
            "--link-mode=copy",
            "--compile-bytecode",
            "--python",
            root / "env",
            sys.argv[1],
        ],
        check=True,
    )
    (package,) = root.glob("env/lib/*/site-packages/soccer_model")
    subprocess.run(["chmod", "-R", "a-w", package], check=True)
    # Root ignores permissions, so any write is also looked for afterwards.
    before = {path: path.stat().st_mtime for path in package.rglob("*")}

    command, home = root / "env/bin/soccer-model", {"SOCCER_MODEL_HOME": str(root / "my home")}
    simulate.template("matches").to_csv(root / "my matches.csv", index=False)
    fit = [command, "fit", "my matches.csv", "--name=mine", "--model=negative-binomial"]
    subprocess.run(fit, cwd=root, env=os.environ | home, check=True)
    update(command, root, home)
    with (
        driver.serving([command, "serve"], cwd=root, env=home) as (site, _),
        driver.chromium() as browser,
    ):
        page = driver.create_context(browser).new_page()
        teams = {
            "europe-2011-2017": "Manchester United",
            "mine": "Simulated",
            "current": "Simulated",
        }
        for dataset, team in teams.items():
            driver.visit(page, f"{site}/shots?dataset={dataset}")
            expect(driver.main(page)).to_contain_text(f"shots from {team}")
    assert {path: path.stat().st_mtime for path in package.rglob("*")} == before
    subprocess.run(["chmod", "-R", "u+w", package], check=True)
print(f"{sys.argv[1]} installs, fits, updates and serves.")
