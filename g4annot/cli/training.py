"""The outputs that `train-score` and `train-tm` share."""

import io
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from g4annot.cli.options import Parser
from g4annot.errors import UsageError

PLOT_FORMATS = ("png", "svg", "pdf")

Trained = TypeVar("Trained", bound=Any)


def add_training_options(parser: Parser) -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="of every random choice (default: 0)")
    group = parser.add_argument_group("outputs")
    group.add_argument("-o", "--out", metavar="F", required=True, help="the model file")
    group.add_argument("--summary", metavar="F", help="settings and evaluation, as JSON")
    group.add_argument("--plots", metavar="F", help="the evaluation, as .png, .svg or .pdf")


def train_into_files(
    options: Namespace,
    inputs: Sequence[str],
    train: Callable[[], Trained],
    draw: Callable[[Trained], Any],
) -> Trained:
    """Outputs are checked before the training starts, and appear together when it is over."""
    from g4annot.files.jsontext import to_json
    from g4annot.files.staging import Staging, writing

    plot_format = Path(options.plots or "x.png").suffix[1:].lower()
    if plot_format not in PLOT_FORMATS:
        raise UsageError(f"--plots {options.plots}: the name must end in .png, .svg or .pdf")
    with Staging(inputs) as staging:
        targets = (options.out, options.summary, options.plots)
        paths = {target: staging.path(target) for target in targets if target}
        trained = train()
        file = trained.model.to_file()
        contents = {options.out: file.to_bytes(), options.summary: to_json(file.about)}
        if options.plots:
            draw(trained).savefig(picture := io.BytesIO(), format=plot_format, dpi=110)
            contents[options.plots] = picture.getvalue()
        for target, path in paths.items():
            with writing(target):
                path.write_bytes(contents[target])
        staging.commit()
    return trained
