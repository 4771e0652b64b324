"""Where things are kept."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
# `app.py`, its settings, `pages` and `stan`: in a wheel's package, or at a clone's root.
ROOT = PACKAGE / "_app" if (PACKAGE / "_app").exists() else PACKAGE.parent
APP = ROOT / "app.py"
STAN = ROOT / "stan"
SHIPPED = PACKAGE / "store" / "shipped"


def home() -> Path:
    """The user's datasets, downloads and aliases."""
    return _chosen("SOCCER_MODEL_HOME", platformdirs.user_data_dir("soccer-model", False))


def cache() -> Path:
    """The private CmdStan and the compiled programs. Safe to delete."""
    return _chosen("SOCCER_MODEL_CACHE", platformdirs.user_cache_dir("soccer-model", False))


def _chosen(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
