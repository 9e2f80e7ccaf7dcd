"""Model files: a zip archive of `model.json` and NumPy arrays. Nothing in one is ever executed."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from g4annot.errors import InputError
from g4annot.files.jsontext import to_json
from g4annot.files.reading import open_raw
from g4annot.settings.common import StrPath
from g4annot.version import __version__

FORMAT_VERSION = 1
MAX_UNPACKED = 2 << 30


@dataclass(frozen=True)
class ModelFile:
    """`kind` is `score` or `tm`; `about` is what `model.json` holds besides."""

    kind: str
    about: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]

    def to_bytes(self) -> bytes:
        """The same model gives the same bytes: no member has a date."""
        head = {"format": FORMAT_VERSION, "kind": self.kind, "g4annot": __version__}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            members = {"model.json": to_json(head | self.about)}
            for name, array in self.arrays.items():
                np.save(member := io.BytesIO(), array, allow_pickle=False)
                members[f"{name}.npy"] = member.getvalue()
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return content.getvalue()


def identity(about: dict[str, Any]) -> dict[str, Any]:
    """What a summary records, so that a result can be traced to its model."""
    return {key: about[key] for key in ("recipe", "format", "g4annot", "sha256")}


@contextmanager
def read_model(path: StrPath, kind: str, recipes: Container[str]) -> Iterator[ModelFile]:
    """Build the model inside the `with`: a missing or misshapen part is reported as damage."""
    try:
        with open_raw(os.fspath(path)) as file, zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise InputError(path, f"unpacks to over {MAX_UNPACKED >> 30} GiB; it is no model")
            about = json.loads(archive.read("model.json"))
            _require(about, path, kind, recipes)
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
                if name.endswith(".npy")
            }
            file.seek(0)
            about["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
        yield ModelFile(kind, about, arrays)
    except InputError:
        raise
    except Exception:  # A damaged archive, JSON text or array can raise nearly anything.
        raise InputError(
            path, f"is damaged, or is not a model that `g4annot train-{kind}` made; copy it again"
        ) from None


def _require(about: dict[str, Any], path: StrPath, kind: str, recipes: Container[str]) -> None:
    if about["format"] > FORMAT_VERSION:
        raise InputError(
            path,
            f"has model format {about['format']}, from a newer g4annot; this one reads up to "
            f"{FORMAT_VERSION}. Upgrade g4annot",
        )
    if about["kind"] != kind:
        raise InputError(path, f"is a {about['kind']} model; give it to --{about['kind']}-model")
    if about["recipe"] not in recipes:
        raise InputError(path, f"has the recipe {about['recipe']!r}, from a newer g4annot; upgrade")


def checksum(*arrays: NDArray[Any]) -> str:
    """Of training data as they were understood, so that it is the same however they were saved."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
