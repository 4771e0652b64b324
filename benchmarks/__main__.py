"""`python -m benchmarks [SECTION...]` prints each section's tables as Markdown."""

import importlib
import os
import platform
import sys
import tempfile

SECTIONS = [
    "sampling",
    "fitting",
    "updating",
    "commands",
    "browsing",
    "growth",
    "forecasts",
    "players",
    "results",
    "seasons",
    "betting",
    "recordings",
    "tuning",
]

# One thread, for us and for the peers, so that seconds are seconds on one core.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for section in sys.argv[1:] or SECTIONS:
    if section not in SECTIONS:
        sys.exit(f"Choose from {', '.join(SECTIONS)}.")
    print(f"\n## {section}", flush=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["SOCCER_MODEL_HOME"] = home
        importlib.import_module(f"benchmarks.{section}").run()
