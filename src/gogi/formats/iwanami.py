"""The Iwanami dictionary, and the SemEval-2010 Japanese corpus that is tagged with its senses.

Both are licensed, so these readers follow the published descriptions and were tried on made-up samples only.
"""

import re
from collections.abc import Iterator

from gogi.dictionary import Entry, Example, Pos, Sense
from gogi.formats.all_words import join_tokens
from gogi.formats.files import File, stem
from gogi.formats.markup import Element, attribute, elements
from gogi.instance import Instance

_SENSE_ID = re.compile(r"\d+(?:-\w+){2,}")
_QUOTED = re.compile(r"「([^「」]*)」")
_PLACEHOLDER = re.compile("[―—－─━～〜]")
_POS: dict[str, Pos] = {
    "名詞": "noun",
    "動詞": "verb",
    "形容詞": "adjective",
    "形状詞": "adjective",
    "副詞": "adverb",
}


def at_layer(sense: str, layer: int) -> str:
    """Return an Iwanami sense id cut to a layer, counted from the headword's 0. Other ids stay whole.

    >>> at_layer("37713-0-0-1-1", 3)
    '37713-0-0-1'
    """
    return "-".join(sense.split("-")[: layer + 1]) if _SENSE_ID.fullmatch(sense) else sense


def split_examples(gloss: str) -> tuple[str, tuple[Example, ...]]:
    """Return a Japanese gloss without its examples, and the examples, which have a dash for the headword.

    >>> split_examples("手に持つ。「ペンを―」")
    ('手に持つ。', (Example(text='ペンを―', span=None),))
    """
    examples = tuple(Example(text) for text in _QUOTED.findall(gloss) if _PLACEHOLDER.search(text))
    return _QUOTED.sub(lambda m: "" if _PLACEHOLDER.search(m[1]) else m[0], gloss).strip(), examples


def read_iwanami(file: File) -> Iterator[Entry]:
    """Yield each entry, named by its number, with the spellings of a heading like ``とる【取る・採る】``."""
    for entry in elements(file, "entry"):
        word, senses = attribute(entry, "id", file).partition("-")[0], {}
        for sense in entry.iter("sense"):
            name = attribute(sense, "id", file)
            senses[name] = Sense(word, name, None, *split_examples(_text(sense)))
        heading = entry.get("headword") or _text(entry) or next((s.definition for s in senses.values()), "")
        reading, spellings = re.match(r"([^【〔〘(（\s]*)\s*(?:【([^】]*)】)?", heading).groups("")  # type: ignore[union-attr]
        forms = tuple(filter(None, re.split("[・,，]", re.sub(r"[×△▽▼()（）〈〉《》]", "", spellings))))
        reading = re.sub(r"[-‐・=＝]", "", reading)
        yield Entry(
            word, forms or (reading or word,), tuple(senses.values()), (reading,) if forms and reading else ()
        )


def read_semeval_japanese(file: File) -> Iterator[Instance]:
    """Yield an instance for each morpheme with a sense. Its word is the number that the sense opens with."""
    for number, sentence in enumerate(elements(file, "sentence"), 1):
        morphemes = list(sentence.iter("mor"))
        text, spans = join_tokens([_text(morpheme) or morpheme.text or "" for morpheme in morphemes], "")
        genre = next((article.get("genre") for article in sentence.iterancestors("article")), None)
        for position, (morpheme, (start, end)) in enumerate(zip(morphemes, spans, strict=True)):
            if sense := morpheme.get("sense"):
                yield Instance(
                    id=f"{stem(file.name)}.{number}.{position}",
                    word=sense.partition("-")[0],
                    text=text,
                    start=start,
                    end=end,
                    senses=(sense,),
                    pos=_POS.get(morpheme.get("pos", "").partition("-")[0]),
                    genre=genre,
                    origin=file.at(morpheme.sourceline),
                )


def _text(element: Element) -> str:
    """Return an element's own text: without ruby readings, layout, or the senses below it."""
    pieces = [element.text or ""]
    for child in element:
        # <ruby> either holds a base and <rt>, or is itself the reading of the text before it.
        reading = child.tag in ("rt", "rp") or (
            child.tag == "ruby" and len(child) == 0 and not child.attrib and pieces[0].strip()
        )
        pieces += ["" if reading or child.tag == "sense" else _text(child), child.tail or ""]
    return "".join(map(str.strip, pieces))
