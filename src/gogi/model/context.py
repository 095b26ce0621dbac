"""Neighbouring sentences, joined so that the encoder sees each beside the others, and none twice."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from gogi.instance import Instance
from gogi.languages.language import Span, Target, Window


def windows(sentences: Sequence[str], size: int) -> Iterator[Window]:
    """Yield for each sentence a text of at most `size` characters that holds it, and where it starts.

    A longer sentence stands alone.

    >>> list(windows(["One.", "Two.", "Three."], 10))
    [('One. Two.', 0), ('One. Two.', 5), ('Three.', 0)]
    """
    first = 0
    while first < len(sentences):
        starts, length = [0], len(sentences[first])
        while (last := first + len(starts)) < len(sentences) and length + 1 + len(sentences[last]) <= size:
            starts.append(length + 1)
            length += 1 + len(sentences[last])
        text = " ".join(sentences[first:last])
        yield from ((text, start) for start in starts)
        first = last


def windows_in(text: str, sentences: Sequence[Span], size: int) -> Iterator[Window]:
    """Yield the window of each of a text's sentences.

    None leaves its paragraph, so a paragraph has the same senses in any file, and wherever that is cut.
    """
    starts = [n for n, (one, other) in enumerate(pairwise(sentences), 1) if "\n" in text[one[1] : other[0]]]
    for first, last in pairwise([0, *starts, len(sentences)]):
        yield from windows([text[start:end] for start, end in sentences[first:last]], size)


def join_documents(instances: Sequence[Instance], targets: Sequence[Target], size: int) -> None:
    """Give windows to the targets of neighbouring instances that are of one document."""
    for document, run in groupby(zip(instances, targets, strict=True), lambda pair: pair[0].document):
        if document is not None:
            sentences = [[target for _, target in own] for _, own in groupby(run, lambda pair: pair[1].text)]
            for own, window in zip(sentences, windows([own[0].text for own in sentences], size), strict=True):
                for target in own:
                    target.window = window
