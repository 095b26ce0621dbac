"""The scan of one shard: an automaton finds the places worth a look, and only those are analysed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from zlib import crc32

from daachorse import CharwiseDoubleArrayAhoCorasick

from gogi.corpus.phrases import Phrase, Surroundings, phrases_of, spellings
from gogi.dictionary import Entry, MemoryDictionary
from gogi.instance import Instance, Passage
from gogi.text import load_analyser
from gogi.text.analyser import Span, Target
from gogi.text.cleaning import Clean
from gogi.text.japanese import is_kana
from gogi.text.sentences import LONGEST
from gogi.text.targets import targets_of

Draw = tuple[int, Instance]
"""An instance, and the lot that places it in the shuffle."""

LOTS = 1 << 32
"""How many lots there are. As a bar, this lets every draw through."""


class Scanner:
    """Finds draws in a shard. A bucket is the number of an example or, counting on, of a word."""

    def __init__(
        self,
        entries: list[Entry],
        examples: list[Instance],
        words: list[str],
        caps: list[int],
        language: str,
        exact: bool,
        exclude: frozenset[str],
        seed: int,
    ) -> None:
        self._analyser = analyser = load_analyser(language)
        self._dictionary = dictionary = MemoryDictionary(entries)
        self._caps, self._exclude, self._seed = caps, exclude, crc32(str(seed).encode())
        self._words = [example.word or "" for example in examples] + words
        self._phrases: dict[str, list[tuple[Phrase, tuple[str, ...]]]] = defaultdict(list)
        anchors: list[tuple[str, int, Phrase | None]] = []
        for bucket, target in enumerate(targets_of(examples, analyser, dictionary)):
            word = self._words[bucket]
            for phrase in phrases_of(target, dictionary[word], analyser, exact=exact):
                self._phrases[word].append((phrase, examples[bucket].senses))
                anchors += [(anchor, bucket, phrase) for anchor in phrase.anchors]
        for bucket, word in enumerate(words, len(examples)):
            entry = dictionary[word]
            stems = {stem for key in entry.keys for stem in analyser.inflections(key, entry)}
            anchors += [(anchor, bucket, None) for stem in stems for anchor in spellings(stem)]
        anchors = [anchor for anchor in anchors if anchor[0]]
        self._owners = [(bucket, phrase) for _, bucket, phrase in anchors]
        self._automaton = CharwiseDoubleArrayAhoCorasick([anchor for anchor, _, _ in anchors] or ["\0"])

    def __call__(self, shard: tuple[Sequence[Passage], list[int]]) -> dict[int, list[Draw]]:
        passages, bars = shard
        found: dict[int, list[Draw]] = defaultdict(list)
        for passage in passages:
            for bucket, draws in self._scan(passage, bars):
                found[bucket] += draws
        return dict(found)

    def _scan(self, passage: Passage, bars: list[int]) -> Iterator[tuple[int, list[Draw]]]:
        clean = Clean(passage.text)
        text = clean.text
        lower = text.replace("İ", "I").lower()  # the one letter that grows when lower-cased
        hits: dict[int, list[tuple[int, int, int, Phrase | None]]] = defaultdict(list)
        for start, end, anchor in self._automaton.find_overlapping(lower):
            bucket, phrase = self._owners[anchor]
            lot = crc32(text[max(0, start - 20) : start + 20].encode(), self._seed)
            if lot <= bars[bucket] and (not phrase or phrase.seems_at(lower, start, end)):
                hits[bucket].append((lot, start, end, phrase))

        analysed: dict[int, list[Target]] = {}
        for bucket, places in hits.items():
            draws: dict[tuple[str, int], Draw] = {}
            for lot, place, stop, phrase in sorted(places, key=lambda hit: hit[:2]):
                if not phrase and is_kana(text[place:stop]) and not self._seems_word(text, place, stop):
                    continue
                start, end = self._sentence_at(text, place)
                if start not in analysed:
                    analysed[start] = self._targets(text[start:end])
                for target in analysed[start]:
                    senses = self._senses(self._words[bucket], target, phrase, place - start)
                    if senses is not None:
                        offset = passage.offset + clean.to_original(start + target.start, end)[0]
                        instance = Instance(
                            id=f"{passage.source or ''}:{offset}",
                            word=self._words[bucket],
                            text=target.text,
                            start=target.start,
                            end=target.end,
                            senses=senses,
                            genre=passage.genre,
                        )
                        draws.setdefault((target.text, target.start), (lot, instance))
                if len(draws) >= self._caps[bucket]:
                    break
            yield bucket, list(draws.values())

    def _seems_word(self, text: str, start: int, end: int) -> bool:
        """Tell from a few characters whether a word starts here; most kana spell one only by chance."""
        left = max(0, start - 6)
        return any(target.start == start - left for target in self._targets(text[left : end + 5]))

    def _sentence_at(self, text: str, place: int) -> Span:
        start = max(text.rfind("\n", max(0, place - LONGEST), place) + 1, place - LONGEST)
        paragraph = text[start : place + LONGEST].partition("\n")[0]
        spans = ((start + left, start + right) for left, right in self._analyser.sentences(paragraph))
        return next((span for span in spans if span[1] > place), (place, place))

    def _targets(self, sentence: str) -> list[Target]:
        if sentence in self._exclude:
            return []
        tokens = self._analyser.tokenize([sentence])[0]
        return list(self._analyser.find(sentence, tokens, self._dictionary, everything=True))

    def _senses(self, word: str, target: Target, phrase: Phrase | None, place: int) -> tuple[str, ...] | None:
        """Return the label that a hit gives the target: none for an unlabelled draw, `None` for no draw."""
        if target.senses[0].word != word:
            return None
        if not phrase:
            return () if target.start == place else None
        use = Surroundings.of(target)
        if not phrase.matches(use):
            return None
        labels = {senses for other, senses in self._phrases[word] if other.matches(use)}
        return labels.pop() if len(labels) == 1 else None
