"""What the commands that rebuild the ready models share: their options, their stages and the model folder."""

import argparse
import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from gogi.encoders.encoder import Encoder, pin
from gogi.encoders.loading import load_encoder
from gogi.languages import load_language
from gogi.model.folder import writing
from gogi.scorers.manifest import READY, Manifest
from gogi.scorers.sense_vectors.scorer import Settings
from gogi.scorers.sense_vectors.vectors import VECTORS

Calibrate = Callable[[Path, Encoder], Settings]


class Build:
    """A method for each of the `stages`. They pass their results on through the folder `work`."""

    language: str
    stages: tuple[str, ...]

    def __init__(self, data: Path, work: Path, output: Path) -> None:
        self.data, self.work, self.output = data, work, output

    def write_model(
        self,
        name: str,
        vectors: Path,
        source: Path | str,
        calibrate: Calibrate,
        files: Sequence[Path] = (),
        context: int = 0,
    ) -> None:
        """Save the sense vectors in one folder with the encoder from `source`, and the weights for both."""
        encoder = load_encoder(source)
        manifest = Manifest(
            language=self.language,
            analyser=load_language(self.language).version,
            scorer="sense-vectors",
            encoder=encoder.checkpoint,
            context=context,
            settings=msgspec.to_builtins(calibrate(vectors, encoder)),
        )
        with writing(self.output / name, manifest) as folder:
            for file in (vectors / VECTORS, *files):
                shutil.copyfile(file, folder / file.name)

    @classmethod
    def main(cls, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--data", type=Path, default=Path("../shared/data"))
        parser.add_argument(
            "--work", type=Path, default=Path("build", cls.language), help="where checkpoints go"
        )
        parser.add_argument("--output", type=Path, default=READY, help="where the model folders go")
        parser.add_argument(
            "--stage", action="append", choices=cls.stages, help="run only this stage, done or not"
        )
        arguments = parser.parse_args()
        logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
        logging.getLogger("training").setLevel(logging.INFO)
        arguments.work.mkdir(parents=True, exist_ok=True)
        build = cls(arguments.data, arguments.work, arguments.output)
        for stage in cls.stages:
            done = arguments.work / f"{stage}.done"
            if stage in arguments.stage if arguments.stage else not done.exists():
                getattr(build, stage)()
                done.touch()


def pretrained(name: str) -> Path:
    """Return the folder of a model on Hugging Face."""
    return pin(name).folder()
