"""gogi evaluate"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from gogi.cli import options
from gogi.cli.terminal import print_json, print_table

_MOST_WORDS = 100


def evaluate(
    model: options.Model,
    gold: Annotated[Path, Argument(help="Labelled instances.")],
    key: options.Key = None,
    dictionary: options.DictionaryFile = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
) -> None:
    """Score a model on labelled instances, beside the commonest sense."""
    import gogi

    tagger = gogi.load(model, dictionary=dictionary, encoding=encoding, device=device)
    result = gogi.evaluate(tagger, gold, key=key, encoding=encoding)
    if as_json:
        print_json(result.to_dict())
        return
    words = sorted(result.words.items(), key=lambda item: -item[1].instances)[:_MOST_WORDS]
    groups = {f"{band} words": group for band, group in result.bands.items()}
    groups |= {"unseen senses": result.unseen, "status ok": result.ok, "all": result.overall}
    baseline = "commonest sense" if tagger.labels else "first sense"
    title = "word" if len(result.words) <= _MOST_WORDS else f"the {_MOST_WORDS} commonest words"
    for heading, rows in ((title, words), ("group", groups.items())):
        print_table(
            (heading, "instances", "accuracy", baseline),
            [
                (name, g.instances, round(g.accuracy, 1), round(g.baseline, 1))
                for name, g in rows
                if g.instances
            ],
        )
        print()
    print(
        f"precision {result.precision:.1f}, recall {result.recall:.1f}, F1 {result.f1:.1f}, "
        f"calibration error {result.calibration_error:.3f}\n{result.signature}"
    )
