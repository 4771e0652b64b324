"""What every answer offers a notebook: a table, a chart and a display of its own."""

from abc import ABC, abstractmethod
from html import escape
from typing import Any

import pandas as pd

from soccer_model.charts import style


class Displayed(ABC):
    @property
    @abstractmethod
    def headline(self) -> str: ...

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The answer's figures as a table."""

    @abstractmethod
    def _chart(self) -> style.Figure: ...

    def _footnotes(self) -> list[str]:
        return [*getattr(self, "notes", ()), str(getattr(self, "source", ""))]

    def plot(self) -> Any:
        """The answer's main chart, as a Plotly figure."""
        from plotly.graph_objects import Figure

        chart = style.as_picture(self._chart(), self.headline, self._footnotes())
        return Figure(chart).update_layout(template="plotly_white")

    def _repr_html_(self) -> str:
        table = self.to_frame().to_html(
            index=False, max_rows=20, max_cols=14, float_format="{:.3f}".format
        )
        notes = escape(" ".join(self._footnotes()))
        return f"<p><b>{escape(self.headline)}</b></p>{table}<p><small>{notes}</small></p>"
