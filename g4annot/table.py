"""The one columnar table that flows through g4annot and that Python users get back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from g4annot.columns import BED_EXTRA, COLUMNS, Column, Flag
from g4annot.text import MISSING, Ints, Mask, Rows, Text, format_numbers, join, readable

if TYPE_CHECKING:
    import pandas
    import pybedtools

Values = NDArray[Any] | Text


def format_flags(bits: Ints) -> Text:
    present, row = np.unique(bits, return_inverse=True)
    names = ([str(flag.name) for flag in Flag(value)] for value in present.tolist())
    return Text.of((",".join(some) or ".").encode() for some in names)[row]


def rounded(name: str, values: NDArray[Any]) -> NDArray[np.float64]:
    """Values as a file shows them, so that filters, files and Python all see one number."""
    return values.astype(np.float64).round(COLUMNS[name].decimals or 0) + 0.0


class Table:
    """Named columns of equal length.

    `table["start"]` is a NumPy array, and `table[mask]` is a table of the chosen rows.
    """

    def __init__(self, columns: Mapping[str, Values]) -> None:
        self.data: dict[str, Any] = dict(columns)

    @classmethod
    def concatenate(cls, tables: Sequence["Table"]) -> Self:
        columns: dict[str, Values] = {}
        for name, first in tables[0].data.items():
            parts = [table.data[name] for table in tables]
            is_text = isinstance(first, Text)
            columns[name] = Text.concatenate(parts) if is_text else np.concatenate(parts)
        return cls(columns)

    @classmethod
    def empty(cls, columns: Iterable[Column]) -> Self:
        return cls({c.name: Text.of([]) if c.type is str else np.zeros(0, c.type) for c in columns})

    @property
    def columns(self) -> list[str]:
        return list(self.data)

    @property
    def minus(self) -> Mask:
        """Which rows have their G-runs on the - strand."""
        strand = self.data["strand"]
        return strand.data[strand.start] == ord("-")

    def __len__(self) -> int:
        return len(next(iter(self.data.values())))

    def __getitem__(self, key: str | Rows) -> Any:
        if not isinstance(key, str):
            return Table({name: values[key] for name, values in self.data.items()})
        values = self.data[key]
        if isinstance(values, Text):
            return np.array(list(map(readable, values.tolist())), dtype=object)
        return values

    def __repr__(self) -> str:
        return f"<g4annot.Table of {len(self):,} rows: {', '.join(self.columns)}>"

    def batches(self, size: int) -> Iterator["Table"]:
        """At least one table of at most `size` rows, each holding only its own text."""
        for begin in range(0, len(self) or 1, size):
            part = self[begin : begin + size].data.items()
            yield Table({name: v.packed() if isinstance(v, Text) else v for name, v in part})

    def renamed(self, rename: Callable[[bytes], bytes]) -> "Table":
        """With other names for the records. Motifs keep theirs."""
        names: dict[bytes, int] = {}
        record = self.data["chrom"].numbered(names)
        return Table(self.data | {"chrom": Text.of(map(rename, names))[record]})

    def text(self, name: str) -> Text:
        """A column as it is written."""
        values = self.data[name]
        if isinstance(values, Text):
            return values
        if (decimals := COLUMNS[name].decimals) is not None:
            return format_numbers(values, decimals)
        present, row = np.unique(values, return_inverse=True)
        return Text.of(b"%g" % value if value == value else MISSING for value in present)[row]

    def bed_fields(self, plain: bool = False) -> dict[str, Text]:
        """BED6 and, unless `plain`, the extra columns, as they are written."""
        extra = [] if plain else [name for name in BED_EXTRA if name in self.data]
        return {
            **{name: self.text(name) for name in ("chrom", "start", "end", "name")},
            "score": format_numbers(1000 * self.data["p_g4"]),
            **{name: self.text(name) for name in ("strand", *extra)},
        }

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame({name: self[name] for name in self.columns})

    def to_bedtool(self) -> "pybedtools.BedTool":
        """The rows that `--bed` writes."""
        import pybedtools

        return pybedtools.BedTool(readable(tab_separated(self.bed_fields())), from_string=True)


def tab_separated(fields: Mapping[str, Text]) -> bytes:
    """One line for each row."""
    pieces: list[Text | bytes] = []
    for field in fields.values():
        pieces += [field, b"\t"]
    return join(*pieces[:-1], b"\n").data.tobytes()
