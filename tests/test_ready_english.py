"""The ready English models, as they are shipped."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from gogi.datasets.instances import read_instances
from gogi.datasets.keys import key_line, read_key
from gogi.dictionary import Entry, MemoryDictionary, Sense
from gogi.errors import InputError
from gogi.model.evaluation import evaluate
from gogi.model.loading import load
from gogi.model.tagger import Tagger
from gogi.record import Record
from gogi.scorers.sense_vectors.packed_wordnet import PackedWordNet
from gogi.scorers.sense_vectors.wordnet import WORDNET


@pytest.fixture(scope="module")
def en() -> Tagger:
    return load("en")


@pytest.fixture(scope="module")
def fast() -> Tagger:
    return load("en-fast")


@pytest.fixture(params=["en", "fast"])
def tagger(request: pytest.FixtureRequest) -> Tagger:
    return request.getfixturevalue(request.param)


def rank(tagger: Tagger, marked: str, **given: str) -> Record:
    start, end = marked.index("["), marked.index("]") - 1
    return tagger.rank(marked.replace("[", "").replace("]", ""), start, end, **given)


def words(tagger: Tagger, text: str) -> list[tuple[str, str | None]]:
    return [(record.surface, record.word) for record in tagger.tag(text)]


def test_a_word_that_wordnet_lacks_gets_no_guess(tagger: Tagger) -> None:
    record = rank(tagger, "We [doomscrolled] all night.")
    assert (record.status, record.sense, record.candidates) == ("unknown-word", None, ())


def test_an_inflection_that_another_word_has_too(tagger: Tagger) -> None:
    assert words(tagger, "They felled the oak.") == [("felled", "fell"), ("oak", "oak")]
    assert words(tagger, "They fell.") == [("fell", "fall")]


def test_a_given_part_of_speech_without_senses_still_gets_a_result(tagger: Tagger) -> None:
    assert rank(tagger, "a [quickly] made plan", pos="noun").sense.startswith("quickly%4")


def test_function_words_auxiliaries_and_names_are_left_alone(tagger: Tagger) -> None:
    assert [surface for surface, _ in words(tagger, "You must try the onion rings.")] == [
        "try",
        "onion",
        "rings",
    ]
    assert words(tagger, "Mr. Bush has not been visiting Bob.") == [("visiting", "visit")]


def test_adjective_satellites(tagger: Tagger) -> None:
    assert tagger.tag("The hall was enormous.")[-1].sense == "enormous%5:00:00:large:00"


@pytest.mark.parametrize(
    "text",
    [
        "The bank that lent us money stands on the bank of the river.",
        "She left the bank with a loan and sat on the bank of the river.",
    ],
)
def test_one_word_twice(en: Tagger, text: str) -> None:
    first, second = (record.sense for record in en.tag(text) if record.word == "bank")
    assert first in ("bank%1:14:00::", "bank%1:06:00::")
    assert second == "bank%1:17:01::"


def test_the_context_decides(tagger: Tagger) -> None:
    assert rank(tagger, "They fished from the muddy [bank] of the river.").sense == "bank%1:17:01::"
    assert rank(tagger, "The [bank] raised its interest rates on loans.").sense == "bank%1:14:00::"


def test_multi_word_units_take_one_span_each(tagger: Tagger) -> None:
    assert words(tagger, "The plane took off while he ate a hot dog.") == [
        ("plane", "plane"),
        ("took off", "take_off"),
        ("ate", "eat"),
        ("hot dog", "hot_dog"),
    ]


def test_words_that_merely_spell_a_unit_stay_apart(tagger: Tagger) -> None:
    assert "the_street" in tagger.dictionary
    assert words(tagger, "She crossed the street.") == [("crossed", "cross"), ("street", "street")]


def test_own_senses_are_told_apart_by_their_definitions(tmp_path: Path) -> None:
    (tmp_path / "senses.csv").write_text(
        "word,sense,definition\n"
        "mouse,rodent,small rodent with a tail\n"
        "mouse,pointer,hand-held pointer for a computer screen\n"
    )
    records = load("en", dictionary=tmp_path / "senses.csv").tag(
        "Plug a mouse into the laptop. The cat ate two mice."
    )
    assert [record.sense for record in records] == ["pointer", "rodent"]


def test_ids_of_another_edition_are_refused(en: Tagger, tmp_path: Path) -> None:
    (tmp_path / "gold.csv").write_text("word,text,senses\nbank,the [bank],oewn-09236472-n\n")
    with pytest.raises(InputError, match=r"line 2: WordNet 3.0 has no sense 'oewn-09236472-n'"):
        evaluate(en, read_instances(tmp_path / "gold.csv"))


def test_keys_with_punctuation_survive_a_key_file(en: Tagger, tmp_path: Path) -> None:
    odd = [word for word in en.dictionary if not word.replace("_", "").isalpha()]
    keys = [sense.id for word in odd for sense in en.dictionary[word].senses]
    (tmp_path / "all.key").write_text("".join(key_line(f"d{n}", key) for n, key in enumerate(keys)))
    assert {"9/11%1:28:00::", "o'clock%4:02:00::", "a.m.%4:02:00::"} < set(keys)
    assert [key for answers in read_key(tmp_path / "all.key").values() for key in answers] == keys


def test_novelty_rises_when_no_sense_fits(en: Tagger) -> None:
    new, known = rank(en, "Our photos are stored in the [cloud]."), rank(en, "A dark [cloud] brought rain.")
    assert 0 < known.novelty < new.novelty < 1


def test_threads_agree_with_one(tagger: Tagger) -> None:
    texts = [f"The {animal} ran to the bank of the river." for animal in ("dog", "cat", "fox", "bear")] * 8
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tagger.tag, texts)) == [tagger.tag(text) for text in texts]


def test_odd_text_keeps_its_offsets(tagger: Tagger) -> None:
    text = "🎣\0 The  dog\r\nbarked \ud800 at the ﬁsh. " + "word " * 500
    records = tagger.tag(text)
    assert [record.word for record in records[:3]] == ["dog", "bark", "fish"]
    assert all(text[record.start : record.end] == record.surface for record in records)


def test_the_inventory_holds_every_key_once() -> None:
    inventory = PackedWordNet(WORDNET)
    assert (len(inventory), len(inventory.lemma_of)) == (147_306, 206_941)
    assert [sense.id for sense in inventory["bull's_eye"].senses][-1].startswith("bull's_eye%1:")
    assert "hot dog" not in inventory
    assert "hot dog" in inventory.completions("hot d")
    assert not inventory.completions("hot dogz")


def test_definitions_are_synonyms_until_wordnet_is_there() -> None:
    file, key = WORDNET, "car%1:06:00::"
    assert PackedWordNet(file)["car"].senses[0].definition.startswith("car, automobile, auto")
    wordnet = MemoryDictionary([Entry("car", ("car",), (Sense("car", key, "noun", "a road vehicle"),))])
    assert PackedWordNet(file, wordnet)["car"].senses[0].definition == "a road vehicle"


def test_a_saved_fast_model_stands_alone(fast: Tagger, tmp_path: Path) -> None:
    fast.save(tmp_path / "copy")
    load(tmp_path / "copy").save(tmp_path / "again")
    shutil.rmtree(tmp_path / "copy")
    assert list(json.loads((tmp_path / "again/model.json").read_bytes())["files"]) == ["senses.safetensors"]
    assert load(tmp_path / "again").tag("The plant was closed.") == fast.tag("The plant was closed.")


def test_the_static_encoder_is_the_same_in_any_batch(fast: Tagger) -> None:
    mentions = [("The bank was steep.", 4, 8), ("\u200b", 0, 1), ("An unbelievably old bank", 3, 15)]
    alone = np.concatenate([fast.encoder.encode([mention]) for mention in mentions])
    np.testing.assert_allclose(fast.encoder.encode(mentions * 400), np.tile(alone, (400, 1, 1)), atol=1e-3)
