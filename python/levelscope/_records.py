"""Data frames, data sets and dictionaries as the JSON records that the library reads."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

_SAMPLED_ROW_COUNT = 64


def list_records(source: Any) -> list[Mapping[str, Any]] | None:
    """The rows of a pandas, Polars, Arrow or Hugging Face table that has levels in its cells."""
    if not hasattr(source, "columns") and not hasattr(source, "column_names"):
        return None
    if hasattr(source, "iloc"):
        has_named_index = any(name is not None for name in source.index.names)
        records = source.reset_index(drop=not has_named_index).to_dict("records")
    else:
        methods = [getattr(source, name, None) for name in ("to_pylist", "to_dicts", "to_list")]
        records = next((method() for method in methods if method), [])
    cells = (cell for record in records[:_SAMPLED_ROW_COUNT] for cell in record.values())
    return records if any(map(_may_hold_level, cells)) else None


def encode_record(record: Mapping[Any, Any]) -> str:
    return json.dumps({str(key): value for key, value in record.items()}, default=_encode_value)


def _may_hold_level(cell: object) -> bool:
    if isinstance(cell, str):
        return "\n" in cell or "\\n" in cell or cell.startswith("[")
    return isinstance(cell, list | tuple | Mapping) or getattr(cell, "ndim", 0) > 0


def _encode_value(value: Any) -> Any:
    """NumPy's arrays and scalars as Python's, pandas' missing values as null, and the rest as text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)
