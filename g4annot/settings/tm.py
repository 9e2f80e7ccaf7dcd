"""Settings of `train-tm`."""

from dataclasses import dataclass

from g4annot.errors import UsageError
from g4annot.settings.common import require_choice, require_range

TM_RECIPES = ("fold", "stegle")


@dataclass(frozen=True)
class TmTraining:
    recipe: str = "fold"
    add_to_shipped: bool = False
    evaluate: bool = True
    explain: bool = False
    restarts: int = 100
    samples: int = 500
    compare: bool = False
    splits: int = 100
    credit: str = ""
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("recipe", self.recipe, TM_RECIPES)
        require_range("restarts", self.restarts, 2)
        require_range("samples", self.samples, 10)
        require_range("splits", self.splits, 1)
        require_range("seed", self.seed, 0)
        if (self.explain or self.compare) and self.recipe != "stegle":
            raise UsageError("--explain and --compare are the paper's; add --recipe stegle")
