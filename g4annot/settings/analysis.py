"""Settings of `promoters` and `enrich`."""

from dataclasses import dataclass

from g4annot.settings.common import require_range

DRAWS, FEWEST_DRAWS = 1000, 100
PLACEMENTS = 20_000_000  # Regions times draws: past this, the default number of draws falls.


@dataclass(frozen=True)
class NullSettings:
    draws: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_range("draws", self.draws, 1, 1_000_000)
        require_range("seed", self.seed, 0)
