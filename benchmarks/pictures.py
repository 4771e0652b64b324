"""Takes the manual's pictures from the shipped data: `python -m benchmarks.pictures`."""

import io
import os
import tempfile

from PIL import Image

import soccer_model
from benchmarks.common import COMMAND
from soccer_model import paths
from tests.browser import driver

VIEWS = {
    "week": "",
    "fixtures": "fixtures",
    "prices": "prices",
    "ledger": "ledger",
    "players": "players",
    "player": "player?player=Bukayo+Saka",
    "shots": "shots?team=Manchester+United&win=75",
    "scorers": "scorers",
    "fit": "fit?dataset=europe-2011-2017",
    "priors": "models?tab=Priors",
}

with tempfile.TemporaryDirectory() as home:
    os.environ["SOCCER_MODEL_HOME"] = home
    weak = {"tau_shape": 0.001, "tau_scale": 0.001}
    soccer_model.refit("europe-2011-2017", "my-priors", priors=weak, models=["negative-binomial"])
    sheet = (paths.ROOT / "docs/bettor.md").read_text().split("```text\n")[1].split("```")[0]
    with driver.serving([*COMMAND, "serve"]) as (site, _), driver.chromium() as browser:
        page = browser.new_page(
            viewport={"width": 1360, "height": 860}, timezone_id="Europe/London"
        )
        for name, path in VIEWS.items():
            driver.visit(page, f"{site}/{path}")
            if name == "prices":
                page.get_by_role("textbox", name="Or paste one").fill(sheet)
                page.get_by_role("heading", name="Prices").click()
                driver.settle(page)
            page.mouse.move(0, 0)
            page.wait_for_timeout(1000)
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(256, Image.Quantize.FASTOCTREE).save(
                paths.ROOT / f"docs/pictures/{name}.png", optimize=True
            )
