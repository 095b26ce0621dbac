"""Opening a model: a ready one by its name, or any other by its folder."""

import os
from importlib import import_module
from pathlib import Path

from gogi.features.encoder import Hardware, load_encoder
from gogi.model.folder import MANIFEST, READY, damaged, read_manifest
from gogi.model.tagger import Tagger

_SCORERS = ("classifiers", "clustered", "glosses", "synsets")  # modules of this package


def load(
    model: str | os.PathLike[str],
    *,
    dictionary: str | os.PathLike[str] | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Tagger:
    """Return the tagger saved in a folder, or the ready ``en``, ``ja``, ``en-fast`` or ``ja-fast``.

    A ready model takes any `dictionary` in place of its own. The encoder runs on `device` (``auto``,
    ``cpu`` or ``cuda``), with a thread a core unless `threads` says otherwise.
    """
    folder = locate(model)
    manifest = read_manifest(folder)
    if manifest.scorer not in _SCORERS:
        raise damaged(folder, f"there is no scorer {manifest.scorer!r}")
    encoder = load_encoder(manifest.encoder, Hardware(device, threads)) if manifest.encoder else None
    senses = None
    if dictionary is not None:
        from gogi.resources.compiled import open_dictionary

        senses = open_dictionary(dictionary)
    senses, scorer = import_module(f"gogi.model.{manifest.scorer}").load(folder, manifest, encoder, senses)
    return Tagger(manifest, senses, scorer, encoder)


def locate(model: str | os.PathLike[str]) -> Path:
    """Return a model's folder. A ready model's name means that model; ``./ja`` means a folder."""
    ready = isinstance(model, str) and Path(model).name == model and (READY / model / MANIFEST).is_file()
    return READY / model if ready else Path(model)
