"""Settings of `train-score`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from typing import Any

from g4annot.errors import UsageError
from g4annot.settings.common import require_choice, require_range

TRACK_KINDS = ("auto", "hits", "levels")
EVALUATIONS = ("folds", "split")
TRAINED_MOTIFS = ("canonical", "all")


@dataclass(frozen=True)
class Boosting:
    """The five parameters that the Quadron paper tunes."""

    trees: int
    depth: int
    min_child_weight: float
    rate: float
    subsample: float

    def __post_init__(self) -> None:
        require_range("trees", self.trees, 1, 100_000)
        require_range("depth", self.depth, 1, 30)
        require_range("min_child_weight", self.min_child_weight, 0, 1e9)
        require_range("rate", self.rate, 1e-6, 1)
        require_range("subsample", self.subsample, 0.01, 1)


@dataclass(frozen=True)
class ScoreRecipe:
    boosting: Boosting
    evaluate: str
    keep_features: int | None = None
    lone_only: bool = False  # leave out motifs with another in their flanks
    short_flanks: bool = False  # fit a second set of trees for cut-off flanks
    fixed: dict[str, Any] = field(default_factory=dict)  # further XGBoost parameters


_CONTEXT = ScoreRecipe(
    Boosting(trees=300, depth=6, min_child_weight=10, rate=0.055, subsample=0.7),
    evaluate="folds",
    short_flanks=True,
    fixed={"colsample_bytree": 0.3, "reg_lambda": 20, "max_bin": 64},
)
SCORE_RECIPES = {
    "context": _CONTEXT,
    "quadron": ScoreRecipe(
        Boosting(trees=2500, depth=14, min_child_weight=65, rate=0.01, subsample=0.6),
        evaluate="split",
        keep_features=119,
        lone_only=True,
    ),
    "relaxed": replace(_CONTEXT, boosting=replace(_CONTEXT.boosting, rate=0.07)),  # --motifs all
}
CHOSEN_RECIPES = ("context", "quadron")


@dataclass(frozen=True)
class G4SeqTracks:
    """A file for each strand, or one `track` with a strand column. + has the G-runs on +."""

    plus: str | None = None
    minus: str | None = None
    track: str | None = None
    kind: str = "auto"
    threshold: float | None = None

    def __post_init__(self) -> None:
        require_choice("kind", self.kind, TRACK_KINDS)
        require_range("threshold", self.threshold, 0.1, 100)
        if not bool(self.plus) == bool(self.minus) != bool(self.track):
            raise UsageError("give --plus and --minus, or one --track with a strand column")

    def by_strand(self) -> list[tuple[str, int | None]]:
        """Each file with its strand: 0 for +, 1 for -, None if its rows say."""
        files = ((self.plus, 0), (self.minus, 1), (self.track, None))
        return [(path, strand) for path, strand in files if path]

    def __str__(self) -> str:
        return ", ".join(path for path, _ in self.by_strand())


@dataclass(frozen=True)
class ScoreTraining:
    """`boosting` lists the values to try for any of `Boosting`'s fields."""

    recipe: str = "context"
    boosting: dict[str, Sequence[Any]] = field(default_factory=dict)
    keep_features: int | None = None
    evaluate: str | None = None
    motifs: str = "canonical"
    genome_coordinates: bool = False
    seed: int = 0
    threads: int | None = None

    def __post_init__(self) -> None:
        require_choice("recipe", self.recipe, SCORE_RECIPES)
        require_choice("evaluate", self.evaluate or "folds", EVALUATIONS)
        require_choice("motifs", self.motifs, TRAINED_MOTIFS)
        require_range("keep_features", self.keep_features, 1)
        require_range("seed", self.seed, 0, 2**31 - 1)
        self.grid()

    def grid(self) -> list[Boosting]:
        defaults = asdict(SCORE_RECIPES[self.recipe].boosting)
        values = [self.boosting.get(name, [default]) for name, default in defaults.items()]
        return [Boosting(*setting) for setting in product(*values)]
