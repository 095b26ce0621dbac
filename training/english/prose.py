"""The project's own labels of real prose. They name a sentence by its checksum, and hold none of its text."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path

from gogi.documents.reading import read_corpus
from gogi.languages import load_language
from gogi.languages.cleaning import Clean

from .data import Document, Labelled, labeller
from .lexicon import Lexicon

LABELS = Path(__file__).parent / "labels.txt"


def checksum(sentence: str) -> str:
    return blake2b(sentence.encode(), digest_size=5).hexdigest()


def raw_documents(corpus: Path) -> Iterator[list[str]]:
    """Yield the sentences of each passage."""
    sentences = load_language("en").sentences
    for passage in read_corpus([corpus]):
        text = Clean(passage.text).text
        yield [" ".join(text[start:end].split()) for start, end in sentences(text)]


def read_prose(documents: Iterable[list[str]], lexicon: Lexicon) -> list[Document]:
    """Return the documents with the labels that their sentences have. Every label must find its sentence."""
    label, waiting = labeller(lexicon), {}
    for line in LABELS.read_text("utf-8").splitlines():
        name, *labels = line.split()
        waiting[name] = [(*map(int, each.split(":")[:2]), each.split(":", 2)[2]) for each in labels]

    def sentence(text: str) -> Labelled:
        own = waiting.pop(checksum(text), ())
        return Labelled(text, [label(text, start, end, lexicon.named(name)) for start, end, name in own])

    labelled = [list(map(sentence, sentences)) for sentences in documents]
    if waiting:
        raise ValueError(f"{len(waiting)} labelled sentences are not in the corpora")
    return labelled
