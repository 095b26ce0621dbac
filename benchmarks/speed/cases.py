"""Each case runs in a process of its own, and prints the seconds that its work took once it was loaded."""

import statistics
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from pathlib import Path

import gogi
from gogi.documents.reading import read_corpus
from gogi.files.jsonl import json_lines
from gogi.languages import load_language
from gogi.languages.cleaning import Clean
from gogi.model.streaming import read_shards

CASES: dict[str, Callable[..., float]] = {}
SENTENCE = {"en": ("She sat on the bank of the river.", 15, 19), "ja": ("辞書を引いて調べた。", 3, 6)}


def case(function: Callable[..., float]) -> Callable[..., float]:
    CASES[function.__name__] = function
    return function


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def text_of(file: str) -> str:
    return Path(file).read_text(encoding="utf-8")


def sentences_of(language: str, file: str) -> list[str]:
    text = Clean(text_of(file)).text
    return [text[start:end] for start, end in load_language(language).sentences(text)]


def loaded(model: str) -> gogi.Tagger:
    tagger = gogi.load(model)
    tagger.tag(SENTENCE[model[:2]][0])
    return tagger


@case
def api(model: str, file: str, repeat: str = "") -> float:
    """Time a file going to JSON Lines, a shard at a time."""
    tagger = loaded(model)

    def work() -> None:
        for shard in read_shards([file]):
            for records in tagger.tag_passages(shard):
                json_lines(records)

    if repeat:
        work()
    return seconds(work)


def short_sentences(file: str) -> list[str]:
    return [text for text in sentences_of("ja", file) if len(text) <= 100]  # himotoki refuses longer ones


@case
def one_by_one(model: str, file: str) -> float:
    """Time a call for each sentence, as a reader app makes them."""
    tagger, texts = loaded(model), short_sentences(file)
    return seconds(lambda: list(map(tagger.tag, texts)))


@case
def himotoki(model: str, file: str) -> float:
    import himotoki

    himotoki.warm_up()
    himotoki.analyze(SENTENCE["ja"][0])
    texts = short_sentences(file)
    return seconds(lambda: list(map(himotoki.analyze, texts)))


@case
def rank(model: str, file: str) -> float:
    """Return the median time for one word, each in a new sentence."""
    finder, tagger = loaded(f"{model[:2]}-fast"), loaded(model)
    found = [(text, finder.tag(text)) for text in sentences_of(model[:2], file)[:200]]
    places = [(text, records[len(records) // 2]) for text, records in found if records]
    return statistics.median(
        seconds(lambda t=text, r=record: tagger.rank(t, r.start, r.end)) for text, record in places
    )


@case
def server(model: str, file: str, one: str = "") -> float:
    import httpx

    texts = sentences_of(model[:2], file)
    command = [sys.executable, "-m", "gogi", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                word for line in process.stderr for word in line.split() if word.startswith("http")
            )
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:

                def post(path: str, **body: object) -> float:
                    return seconds(lambda: client.post(path, json=body).raise_for_status())

                if one:
                    return statistics.median(post("/api/tag", text=text) for text in texts[:100])
                return sum(
                    post("/api/tag/batch", texts=texts[at : at + 500]) for at in range(0, len(texts), 500)
                )
        finally:
            process.terminate()


@case
def component(model: str, file: str) -> float:
    import spacy

    nlp = spacy.blank("en" if model.startswith("en") else "xx")
    nlp.add_pipe("gogi", config={"model": model})
    nlp(SENTENCE[model[:2]][0])
    texts = sentences_of(model[:2], file)
    return seconds(lambda: list(nlp.pipe(texts)))


@case
def encoder(model: str, file: str) -> float:
    """Time the encoder on all the text once, in pieces that fit its window."""
    width = 400 if model.startswith("en") else 150
    pieces = [piece for text in sentences_of(model[:2], file) for piece in textwrap.wrap(text, width)]
    bare, mentions = loaded(model).encoder, [(piece, 0, 1) for piece in pieces]
    return seconds(lambda: bare.encode(mentions))


@case
def sudachi(model: str, file: str) -> float:
    """Time Sudachi giving each token's surface, lemma, part of speech, reading and offsets."""
    import sudachipy

    tokenize, texts = sudachipy.Dictionary().tokenizer(mode="A").tokenize, sentences_of(model[:2], file)

    def analyse() -> None:
        for text in texts:
            for m in tokenize(text):
                _ = m.surface(), m.dictionary_form(), m.part_of_speech(), m.reading_form(), m.begin(), m.end()

    return seconds(analyse)


@case
def scan(dictionary: str, file: str) -> float:
    """Time reading a corpus and finding the dictionary's examples in it as plain strings."""
    from ahocorasick_rs import AhoCorasick

    from gogi.dictionaries.reading import read_entries

    examples = {
        e.text for entry in read_entries(dictionary) for sense in entry.senses for e in sense.examples
    }
    find = AhoCorasick(sorted(examples)).find_matches_as_indexes
    return seconds(lambda: sum(len(find(passage.text, overlapping=True)) for passage in read_corpus(file)))


@case
def scan_and_encoding(dictionary: str, labels: str, corpus: str) -> float:
    from gogi.model.inventory import read_inputs
    from gogi.model.training import choose_encoder, collect

    entries, given, language = read_inputs(dictionary, labels)
    bare = choose_encoder(None, language)

    def work() -> None:
        rows = collect(entries, given, [corpus], language).values()
        bare.encode([(each.text, each.start, each.end) for word in rows for _, each in word])

    return seconds(work)


@case
def bert(model: str, file: str) -> float:
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, network = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    texts = sorted(sentences_of(model[:2], file), key=len)

    def forward() -> None:
        for at in range(0, len(texts), 16):
            network(**tokenizer(texts[at : at + 16], padding=True, truncation=True, return_tensors="pt"))

    torch.set_num_threads(1)
    with torch.inference_mode():
        return seconds(forward)


@case
def lesk(model: str, file: str) -> float:
    import nltk
    from nltk.wsd import lesk

    def tag(text: str) -> list[object]:
        words = nltk.word_tokenize(text)
        kinds = {"N": "n", "V": "v", "J": "a", "R": "r"}
        return [lesk(words, word, kinds[tag[0]]) for word, tag in nltk.pos_tag(words) if tag[0] in kinds]

    tag(SENTENCE["en"][0])
    texts = sentences_of(model[:2], file)
    return seconds(lambda: list(map(tag, texts)))


@case
def pywsd(model: str, file: str, repeat: str = "") -> float:
    from pywsd import disambiguate

    texts = sentences_of(model[:2], file)
    for text in texts if repeat else [SENTENCE["en"][0]]:
        disambiguate(text)
    return seconds(lambda: list(map(disambiguate, texts)))


if __name__ == "__main__":
    print(CASES[sys.argv[1]](*sys.argv[2:]))
