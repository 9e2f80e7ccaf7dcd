"""JSON as g4annot writes it."""

import json
from typing import Any


def to_json(content: Any) -> bytes:
    """NumPy's numbers are written as plain ones."""
    return json.dumps(content, indent=1, default=lambda number: number.item()).encode() + b"\n"
