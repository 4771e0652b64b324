"""The names of array types."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Any]  # a DataFrame, or equally long arrays by name
