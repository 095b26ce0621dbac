"""What a model is, as its ``model.json`` says."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from gogi.dictionary import Edition
from gogi.encoders.encoder import Checkpoint
from gogi.errors import ModelError

FORMAT = 2
READY = Path(__file__).parent.parent / "ready"
"""Where the ready models' folders are."""

Method = Literal["auto", "maxent", "mhle", "cluster"]
ScorerName = Literal["classifiers", "clustered", "sense-vectors"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Training:
    """How `train` made a model: with which version of `gogi`, and how many `instances` from each source."""

    method: Method
    seed: int
    gogi: str
    instances: dict[str, int]
    dictionary: Edition = field(default_factory=Edition)


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    """A model with a `training` holds the entries and labels of a few chosen words; a ready one does not.

    The encoder sees up to `context` characters of neighbouring sentences at once. `settings` belongs to the
    scorer.
    """

    language: str
    analyser: str
    scorer: ScorerName
    encoder: Checkpoint | None = None
    context: int = 0
    training: Training | None = None
    settings: dict[str, Any] = field(default_factory=dict)


def damaged(folder: Path, fault: str) -> ModelError:
    return ModelError(f"{folder}: the model is damaged ({fault}); restore it from a copy, or train it again")


def manifest_from_json(data: dict[str, Any]) -> Manifest:
    """Return the manifest in a file of this format or an earlier one."""
    if data["format"] == 1 and "method" in data["settings"]:
        data = data | {"training": data["settings"], "settings": {}}
    return msgspec.convert(data, Manifest)
