"""Time gogi's features through each interface, beside its peers: python benchmarks/speed [SECTION]...

It pins each run to its cores, so it needs Linux, and a machine that is otherwise idle. The peers come from
the dependency group `peers`; NLTK needs its data, pywsd a WordNet, and himotoki its database. The section
`release` needs a checkout of the last release, as `--release`.
"""

import argparse
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cases import SENTENCE, sentences_of
from formats import saved_as
from running import Run, case, gogi, row, run, table

from gogi import read_instances
from gogi.datasets.output import write_instances
from gogi.documents.reading import read_corpus
from gogi.languages import load_language

MODELS = ("en", "en-fast", "ja", "ja-fast")
SECTIONS = ("start", "interfaces", "release", "peers", "formats", "scale", "features", "corpus")
CORPORA = {
    "en": ["en/raw/gutenberg.zip", "en/raw/oanc.zip"],
    "ja": ["ja/raw/wikinews.txt.bz2", "ja/raw/wikipedia.txt.bz2", "ja/raw/aozora.txt.bz2"],
    "aozora": ["ja/raw/aozora.txt.bz2"],
}
SAMPLES = {
    "en": ("en/senseval3/Dictionary.xml", "en/senseval3/EnglishLS.train", "bank.n,paper.n,play.v,simple.a"),
    "ja": ("ja/tanaka-sample/dictionary-phrases.csv", "ja/tanaka-sample/train.jsonl", "目,口,置く,掛ける"),
}
MEGABYTE = 1_000_000


@cache
def words_in(language: str, file: Path) -> int:
    """Count what lies between spaces in English, and Sudachi's tokens in Japanese."""
    texts = sentences_of(language, str(file))
    if language == "en":
        return sum(len(text.split()) for text in texts)
    return sum(len(load_language("ja").tokenize([text])[0]) for text in texts)


class Benchmark:
    """Its texts start with novels in English and news in Japanese, on which no speed was tuned."""

    def __init__(self, data: Path, work: Path, released: Path) -> None:
        self.data, self.work, self.released = data, work, released

    def text(self, corpus: str, size: float) -> Path:
        """Return a file with the first megabytes of a corpus, or of a model's language."""
        corpus = corpus.removesuffix("-fast")
        file, left = self.work / f"{corpus}-{size}.txt", int(size * MEGABYTE)
        if not file.exists():
            with file.open("wb") as output:
                for passage in read_corpus([self.data / name for name in CORPORA[corpus]]):
                    left -= output.write(passage.text.encode()[:left].decode(errors="ignore").encode())
                    if left < 4:
                        break
        return file

    def rate(self, model: str, size: float, taken: Run) -> float:
        return words_in(model[:2], self.text(model, size)) / taken.seconds

    def tag(self, model: str, size: float, cores: int = 1) -> Run:
        return gogi("tag", self.text(model, size), "--model", model, "-o", self.work / "t.jsonl", cores=cores)

    def start(self) -> None:
        def best(*arguments: str) -> str:
            return f"{min(run(*arguments, cores=2).seconds for _ in range(3)):.2f} s"

        table("From process start", "Best of three")
        row("`import gogi`", best("-c", "import gogi"))
        row("`gogi --help`", best("-m", "gogi", "--help"))
        for model in MODELS:
            text = SENTENCE[model[:2]][0]
            row(f"`{model}`, first answer", best("-m", "gogi", "tag", "--model", model, "--text", text))
        row("NLTK `lesk`, first answer", best("-c", "from nltk.wsd import lesk; lesk(['river'], 'bank')"))

    def interfaces(self) -> None:
        table("Model", "`rank`", "A sentence to the server", "API, words/s", "Command", "Server", "spaCy")
        for model in MODELS:
            file = self.text(model, 1)
            waits = case("rank", model, file), case("server", model, file, "one")
            api, server, component = (case(name, model, file) for name in ("api", "server", "component"))
            rates = (self.rate(model, 1, each) for each in (api, self.tag(model, 1), server, component))
            row(f"`{model}`", *(f"{1000 * w.seconds:.1f} ms" for w in waits), *(f"{r:,.0f}" for r in rates))

    def release(self) -> None:
        """Each has a cache of its own. The first of the three runs fills that, and the best counts."""
        table("`gogi tag`", "Size", "Today", "The release", "Ratio")
        older = {"PYTHONPATH": str(self.released / "src"), "GOGI_CACHE": str(self.released / ".cache")}
        for model in MODELS:
            size = 2 if "fast" in model else 0.2
            files = self.text(model, size), "-o", self.work / "t.jsonl"
            command = "-m", "gogi", "tag", "--model", model, *files
            runs = [(run(*command), run(*command, **older)) for _ in range(3)]
            ours, theirs = map(min, zip(*runs, strict=True))
            row(f"`{model}`", f"{size} MB", ours, theirs, f"{theirs.seconds / ours.seconds:.2f}")

    def formats(self) -> None:
        plain, lines, parsed = self.text("en", 1), self.work / "t.jsonl", self.work / "t.conllu"
        runs = {
            "Plain text to JSON Lines": ("tag", plain, "-o", lines),
            **{f"From {name}": ("tag", file, "-o", lines) for name, file in saved_as(plain).items()},
            "With `--sentences`": ("tag", plain, "--sentences", "-o", lines),
            "To CSV": ("tag", plain, "-o", self.work / "t.csv"),
            "To CoNLL-U": ("tag", plain, "-o", parsed),
            "From CoNLL-U": ("tag", parsed, "-o", lines),
            "`gogi vocabulary`": ("vocabulary", plain, "-o", self.work / "words.csv"),
        }
        table("`en-fast` on 1 MB", "Takes")
        for name, arguments in runs.items():
            row(name, gogi(*arguments, "--model", "en-fast"))

    def peers(self) -> None:
        def rate(name: str, model: str, size: float, *more: str) -> float:
            return self.rate(model, size, case(name, model, self.text(model, size), *more))

        peers = {
            "en": {"Its bare encoder": ("encoder", 1), "BERT-base in torch": ("bert", 0.02)},
            "en-fast": {
                "NLTK's `lesk`": ("lesk", 0.1),
                "pywsd": ("pywsd", 0.01),
                "pywsd, on a repeat": ("pywsd", 0.01, "repeat"),
            },
            "ja": {"Its bare encoder": ("encoder", 1)},
            "ja-fast": {"Sudachi alone": ("sudachi", 1)},
        }
        table("Model", "Peer", "Its words/s", "Ratio on 1 MB", "… on a repeat", "… on 10 MB")
        for model, own in peers.items():
            ours = [rate("api", model, 1)]
            if "fast" in model:
                ours += [rate("api", model, 1, "repeat"), rate("api", model, 10)]
            for peer, (name, *arguments) in own.items():
                theirs = rate(name, model, *arguments)
                row(f"`{model}`", peer, f"{theirs:,.0f}", *(f"{each / theirs:.2f}" for each in ours))
        ours, theirs = (
            case(name, "ja", self.text("ja", 0.03)).seconds for name in ("one_by_one", "himotoki")
        )
        row("`ja`, a sentence a call", "himotoki", "", f"{theirs / ours:.2f}")

    def scale(self) -> None:
        table("`gogi tag`", "Size", "One core", "Ten times the text", "… on two cores")
        for model in MODELS:
            size = 3 if "fast" in model else 0.25
            small, large, both = (
                self.tag(model, size),
                self.tag(model, 10 * size),
                self.tag(model, 10 * size, 2),
            )
            row(f"`{model}`", f"{size} MB", small, large, f"{large.seconds / both.seconds:.2f}× as fast")

    def features(self) -> None:
        """Time the other commands with 4 MB of text for four words, or 200 instances, and ten times that."""
        results: dict[str, list[Run]] = {}
        for language, (dictionary, labels, words) in SAMPLES.items():
            sources = "--dictionary", self.data / dictionary, "--words", words
            instances = list(read_instances(self.data / labels))
            for times in (1, 10):
                text, stem = self.text(language, 4 * times), self.work / f"{language}-{times}"
                model, gold, key = (f"{stem}.{ending}" for ending in ("model", "jsonl", "key"))
                write_instances(instances[: 200 * times], gold)
                for name, *arguments in (
                    ("expand", *sources, "--corpus", text, "-o", f"{stem}-expanded.jsonl"),
                    ("train", *sources, "--labels", self.data / labels, "--corpus", text, "-o", model),
                    ("discover", model, text),
                    ("report", model, text, "-o", f"{stem}.html"),
                    ("cluster", gold, "-o", f"{stem}-clusters.jsonl"),
                    ("train, from labels", "--labels", gold, "-o", model),
                    ("tag, instances", gold, "--model", model, "-o", key),
                    ("evaluate", model, gold),
                    ("score", key, key),
                ):
                    results.setdefault(name, []).append(gogi(name.partition(",")[0], *arguments))
        table("Command", "English", "… ten times", "Japanese", "… ten times")
        for name, runs in results.items():
            row(name, *runs)

    def corpus(self) -> None:
        dictionary, labels = (self.data / name for name in SAMPLES["ja"][:2])
        plain, raw = self.text("aozora", 230), self.data / "ja/raw"
        expand = "expand", "--dictionary", dictionary, "-o", self.work / "expanded.jsonl", "--corpus", plain
        train = "train", "--dictionary", dictionary, "--labels", labels, "-o", self.work / "model"
        analysing = case("sudachi", "ja", self.text("aozora", 10))
        table("On 230 MB", "One core", "Two cores")
        row("`gogi expand`", gogi(*expand), gogi(*expand, cores=2))
        row("`gogi expand --exact`", gogi(*expand, "--exact"), "")
        row("The bare scan", case("scan", dictionary, plain), "")
        row("Sudachi on all of it, scaled from 10 MB", f"{23 * analysing.seconds:.0f} s", "")
        row("`gogi train`, with all of ja/raw", "", gogi(*train, "--corpus", raw, cores=2))
        row("Its scan and encoding alone", "", case("scan_and_encoding", dictionary, labels, raw, cores=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=f"some of: {', '.join(SECTIONS)}")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--release", type=Path, default=Path("../released"))
    arguments = parser.parse_args()
    with TemporaryDirectory() as work:
        benchmark = Benchmark(arguments.data, Path(work), arguments.release)
        for section in arguments.sections:
            getattr(benchmark, section)()
