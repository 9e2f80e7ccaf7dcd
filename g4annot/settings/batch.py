"""Settings of `batch`."""

from dataclasses import dataclass

from g4annot.errors import UsageError
from g4annot.settings.common import listed, require_choice

# What follows a sample's name, for each of the main job's outputs.
SUFFIXES = {
    "bed": ".bed",
    "tsv": ".tsv",
    "gff": ".gff3",
    "bigbed": ".bb",
    "bigwig": "",
    "density": ".density.bw",
    "report": ".html",
    "summary": ".json",
}


@dataclass(frozen=True)
class BatchSettings:
    out: str
    formats: str = "bed"
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.out in ("", "-"):
            raise UsageError("give --out the name of a folder")
        for name in listed(self.formats) or [""]:
            require_choice("formats", name, SUFFIXES)
