"""Time gogi through each interface, beside its peers: python benchmarks/speed [SECTION]...

It pins each run to its cores, so it needs Linux, and a machine that is otherwise idle. The peers come from
the dependency group `peers`; NLTK needs its data, and pywsd a WordNet.
"""

import argparse
import bz2
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cases import SENTENCE

from gogi.formats.corpus import read_corpus
from gogi.text import load_analyser

MODELS = ("en", "en-fast", "ja", "ja-fast")
MEGABYTE = 1_000_000


class Run(NamedTuple):
    seconds: float
    megabytes: float


# A process inherits its parent's peak memory, so each is started from this small one.
LAUNCHER = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[2:]], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


@cache
def run(*arguments: object, cores: int = 1) -> Run:
    """Run Python. Return the time that a case printed, or else its whole time, and its peak memory."""
    command = [sys.executable, "-c", LAUNCHER, str(cores), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(result.stderr)
    *printed, whole, megabytes = result.stdout.split()
    return Run(float(printed[-1] if str(arguments[0]).endswith("cases.py") else whole), float(megabytes))


def case(*arguments: object, cores: int = 1) -> Run:
    return run(Path(__file__).with_name("cases.py"), *arguments, cores=cores)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


class Benchmark:
    """Its texts are novels in English and news in Japanese, on which no speed was tuned."""

    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def text(self, model: str, size: float) -> Path:
        """Return a file of this many megabytes in the model's language."""
        file = self.work / f"{model[:2]}-{size}.txt"
        if not file.exists():
            names = {
                "en": ["en/raw/gutenberg.zip"],
                "ja": ["ja/raw/wikinews.txt.bz2", "ja/raw/wikipedia.txt.bz2"],
            }
            content = "".join(
                p.text for p in read_corpus([self.data / name for name in names[model[:2]]])
            ).encode()
            file.write_bytes(content[: content.rindex(b"\n", 0, int(size * MEGABYTE))])
        return file

    def rate(self, name: str, size: float, seconds: float) -> float:
        """Return words a second: in English those between spaces, in Japanese Sudachi's tokens."""
        text, japanese = self.text(name, size).read_text(encoding="utf-8"), load_analyser("ja")
        if name.startswith("en"):
            return len(text.split()) / seconds
        return sum(map(len, japanese.tokenize([text[a:b] for a, b in japanese.sentences(text)]))) / seconds

    def command(self, model: str, size: float, cores: int = 1) -> Run:
        return run(
            "-m",
            "gogi",
            "tag",
            self.text(model, size),
            "--model",
            model,
            "-o",
            self.work / "tags.jsonl",
            cores=cores,
        )

    def start(self) -> None:
        def best(*arguments: str) -> str:
            return f"{min(run.__wrapped__(*arguments, cores=2).seconds for _ in range(3)):.2f} s"

        table("From process start", "Best of three")
        row("`import gogi`", best("-c", "import gogi"))
        row("`gogi --help`", best("-m", "gogi", "--help"))
        for model in MODELS:
            row(
                f"`{model}`, first answer",
                best("-m", "gogi", "tag", "--model", model, "--text", SENTENCE[model[:2]][0]),
            )
        row(
            "NLTK `lesk`, first answer",
            best("-c", "from nltk.wsd import lesk; lesk(['river', 'bank'], 'bank')"),
        )

    def interfaces(self) -> None:
        table(
            "Model", "`rank`", "A sentence to the server", "API, words/s", "Command line", "Server", "spaCy"
        )
        for model in MODELS:
            size = 1 if "fast" in model else 0.25
            file = self.text(model, size)
            waits = case("rank", model, file), case("server", model, file, "one")
            runs = (
                case("api", model, file),
                self.command(model, size),
                case("server", model, file),
                case("component", model, file),
            )
            rates = (f"{self.rate(model, size, each.seconds):,.0f}" for each in runs)
            row(f"`{model}`, {size} MB", *(f"{1000 * each.seconds:.1f} ms" for each in waits), *rates)

    def peers(self) -> None:
        def rate(name: str, model: str, size: float, *more: str) -> float:
            named = [model] if name in ("api", "encoder") else []
            return self.rate(model, size, case(name, *named, self.text(model, size), *more).seconds)

        table("Model", "Words/s", "Peer", "Words/s", "Ratio")
        for model, size, repeat, peer, theirs in (
            ("en", 0.25, "", "its bare encoder", ("encoder", "en", 0.25)),
            ("en", 0.25, "", "BERT-base in torch", ("bert", "en", 0.02)),
            ("en-fast", 1, "", "NLTK `lesk`", ("lesk", "en", 0.1)),
            ("en-fast", 1, "", "pywsd", ("pywsd", "en", 0.01)),
            ("en-fast", 1, "repeat", "pywsd, both on a repeat", ("pywsd", "en", 0.01, "repeat")),
            ("ja", 0.25, "", "its bare encoder", ("encoder", "ja", 0.25)),
            ("ja", 0.25, "repeat", "its bare encoder, on a repeat", ("encoder", "ja", 0.25)),
            ("ja-fast", 1, "", "Sudachi alone", ("sudachi", "ja", 1)),
            ("ja-fast", 1, "repeat", "Sudachi alone, on a repeat", ("sudachi", "ja", 1)),
        ):
            ours, other = rate("api", model, size, *filter(None, [repeat])), rate(*theirs)
            row(f"`{model}`", f"{ours:,.0f}", peer, f"{other:,.0f}", f"{ours / other:.2f}")

    def scale(self) -> None:
        table("`gogi tag`", "Size", "One core", "Ten times the text", "… on two cores")
        for model in MODELS:
            size = 1 if "fast" in model else 0.2
            small, large, both = (
                self.command(model, size * n, cores) for n, cores in ((1, 1), (10, 1), (10, 2))
            )
            cells = (f"{each.seconds:.1f} s, {each.megabytes:.0f} MB" for each in (small, large))
            row(f"`{model}`", f"{size} MB", *cells, f"{large.seconds / both.seconds:.2f}× as fast")

    def corpus(self) -> None:
        sample, raw = self.data / "ja/tanaka-sample", self.data / "ja/raw"
        dictionary, labels, plain = (
            sample / "dictionary-phrases.csv",
            sample / "train.jsonl",
            self.work / "aozora.txt",
        )
        with bz2.open(raw / "aozora.txt.bz2") as packed, plain.open("wb") as file:
            shutil.copyfileobj(packed, file)
        expand = (
            "-m",
            "gogi",
            "expand",
            "--dictionary",
            dictionary,
            "-o",
            self.work / "expanded.jsonl",
            "--corpus",
        )
        train = (
            "-m",
            "gogi",
            "train",
            "--dictionary",
            dictionary,
            "--labels",
            labels,
            "-o",
            self.work / "model",
            "--corpus",
        )
        analysing = case("sudachi", self.text("ja", 1))
        table("On Aozora's 230 MB", "Cores", "Seconds", "MB")
        for name, cores, result in (
            ("`gogi expand`", 1, run(*expand, plain)),
            ("`gogi expand`", 2, run(*expand, plain, cores=2)),
            ("`gogi expand --exact`", 1, run(*expand, plain, "--exact")),
            ("The bare scan", 1, case("scan", dictionary, plain)),
            (
                "Sudachi on all of it, scaled from 1 MB",
                1,
                analysing._replace(seconds=analysing.seconds * plain.stat().st_size / MEGABYTE),
            ),
            ("`gogi train`, with all of ja/raw", 2, run(*train, raw, cores=2)),
            ("Its scan and encoding alone", 2, case("scan_and_encoding", dictionary, labels, raw, cores=2)),
            ("`gogi train`, with 8 MB of news", 2, run(*train, raw / "wikinews.txt.bz2", cores=2)),
        ):
            row(name, cores, f"{result.seconds:.1f}", f"{result.megabytes:.0f}")


if __name__ == "__main__":
    sections = ["start", "interfaces", "peers", "scale", "corpus"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=sections, help=f"some of: {', '.join(sections)}")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    with TemporaryDirectory() as work:
        benchmark = Benchmark(arguments.data, Path(work))
        for section in arguments.sections:
            getattr(benchmark, section)()
