"""Senseval's lexical samples, English and Japanese: instances, the dictionary and the sense map."""

import re
from collections.abc import Iterator

from gogi.dictionary import Entry, Example, Pos, Sense
from gogi.errors import InputError
from gogi.formats.files import File, StrPath, open_one
from gogi.formats.markup import Element, attribute, elements
from gogi.instance import Instance

_POS: dict[str, Pos] = {"n": "noun", "v": "verb", "a": "adjective", "j": "adjective", "r": "adverb"}
_EXAMPLE = re.compile(r"""(?:^|(?<=[\s;:.]))(['"])(?=\S)(.{1,500}?)\1(?=\s*(?:[;.,?!)'"-]|$))""")


def read_lexical_sample(file: File) -> Iterator[Instance]:
    """Yield each instance, with its first <head> as the target and its answers as given."""
    for element in elements(file, "instance"):
        origin = file.at(element.sourceline)
        lexelt = next(element.iterancestors("lexelt"), None)
        word = None if lexelt is None else attribute(lexelt, "item", file)
        context = element.find("context")
        text, span = _context(element if context is None else context)
        if span is None:
            raise InputError("this instance has no <head>; put it round the target word", origin)
        yield Instance(
            id=attribute(element, "id", file),
            word=word,
            text=text,
            start=span[0],
            end=span[1],
            senses=tuple(
                dict.fromkeys(attribute(answer, "senseid", file) for answer in element.iter("answer"))
            ),
            pos=split_lexelt(word or "")[1],
            genre=element.get("udc"),
            origin=origin,
        )


def read_lexelts(file: File) -> Iterator[Entry]:
    """Yield the entries of a Senseval dictionary. A definition is the synonyms, then the gloss."""
    for lexelt in elements(file, "lexelt"):
        word = attribute(lexelt, "item", file)
        lemma, pos = split_lexelt(word)
        senses = []
        for sense in lexelt.iter("sense"):
            # Senseval puts the whole of a WordNet gloss in parentheses.
            gloss, examples = split_gloss(re.sub(r"^\s*\((.*)\)\s*$", r"\1", sense.get("gloss", "")))
            definition = ": ".join(
                filter(None, (", ".join(sense.get("synset", "").split()).replace("_", " "), gloss))
            )
            senses.append(Sense(word, attribute(sense, "id", file), pos, definition, examples))
        yield Entry(word, (lemma,), tuple(senses))


def read_sense_map(path: StrPath, encoding: str | None = None) -> tuple[dict[str, str], dict[str, int]]:
    """Return each sense's parent, and each parent's number of children.

    A line reads ``sense [children parent]...``, from the sense up to the top.
    """
    parents, children = {}, {}
    with open_one(path, encoding) as file:
        for line, fields in enumerate(map(str.split, file.lines()), 1):
            counts = fields[1::2]
            if fields and (
                len(fields) % 2 == 0 or not all(re.fullmatch("[1-9][0-9]{0,5}", n) for n in counts)
            ):
                raise InputError(
                    "write a sense, then a count of children and a parent for each level", file.at(line)
                )
            for sense, count, parent in zip(fields[::2], counts, fields[2::2], strict=False):
                parents[sense], children[parent] = parent, int(count)
    if not parents:
        raise InputError("it gives no sense a parent; check the path", str(path))
    return parents, children


def split_lexelt(lexelt: str) -> tuple[str, Pos | None]:
    """Return the lemma and part of speech that a lexelt names.

    >>> split_lexelt("activate.v"), split_lexelt("a.m")
    (('activate', 'verb'), ('a.m', None))
    """
    match = re.fullmatch(r"(.+)[.-]([nvajr])", lexelt)
    return (match[1], _POS[match[2]]) if match else (lexelt, None)


def split_gloss(gloss: str) -> tuple[str, tuple[Example, ...]]:
    """Return a gloss without its quoted examples, and the examples.

    >>> split_gloss("to find the total of. 'Add up the numbers'.")
    ('to find the total of', (Example(text='Add up the numbers', span=None),))
    """
    first = re.search(r"""[;:.,)]\s*(?=['"]\S)""", gloss)
    if first is None or not (quoted := _EXAMPLE.findall(gloss[first.end() :])):
        return gloss.strip(" ;."), ()
    return gloss[: first.end()].strip(" ;:.,"), tuple(Example(text.strip()) for _, text in quoted)


def _context(context: Element) -> tuple[str, tuple[int, int] | None]:
    text, span = "", None

    def visit(element: Element) -> None:
        nonlocal text, span
        start = len(text)
        # White space between Japanese <mor> tokens only lays out the XML.
        tidy = str.strip if element.find("mor") is not None else str
        text += tidy(element.text or "")
        for child in element:
            if child.tag not in ("rt", "answer"):
                visit(child)
            tail = tidy(child.tail or "")
            # Senseval-2 lost the space after each English target.
            text += (
                f" {tail}"
                if child.tag == "head" and re.fullmatch("[A-Za-z.][A-Za-z0-9]", text[-1:] + tail[:1])
                else tail
            )
        if element.tag == "head" and span is None and (word := text[start:].strip()):
            span = text.index(word, start), text.index(word, start) + len(word)

    visit(context)
    margin = len(text) - len(text.lstrip())
    return text.strip(), span and (span[0] - margin, span[1] - margin)
