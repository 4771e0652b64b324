"""What the open page is showing, so that a saved picture or table can say where it came from."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from soccer_model.store.dataset import Dataset


@dataclass
class Provenance:
    title: str
    dataset: Dataset | None = None
    models: list[str] = field(default_factory=list)
    answer: str = ""

    @property
    def named(self) -> dict[str, str]:
        about = {
            "model": "; ".join(self.models),
            "dataset": self.dataset.name if self.dataset else "",
        }
        if self.dataset and self.dataset.frozen_at:
            about["replay_of"] = f"{self.dataset.frozen_at:%Y-%m-%d}"
        return {name: value for name, value in about.items() if value}

    @property
    def lines(self) -> list[str]:
        told = " ".join(f"{k.replace('_', ' ').capitalize()}: {v}." for k, v in self.named.items())
        credits = self.dataset.manifest["source"]["credits"] if self.dataset else []
        return [f"{told} Made with soccer-model.", *(f"Data: {credit}" for credit in credits)]

    def added_to(self, table: pd.DataFrame, **more: str) -> pd.DataFrame:
        return table.assign(
            **{k: v for k, v in (self.named | more).items() if v and k not in table}
        )


def begin(title: str) -> None:
    st.session_state["provenance"] = Provenance(title)


def current() -> Provenance:
    found: Provenance = st.session_state["provenance"]
    return found


def uses(*models: object) -> None:
    current().models = list(dict.fromkeys(map(str, models)))
