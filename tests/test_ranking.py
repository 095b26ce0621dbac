import numpy as np
import pytest
from msgspec import structs

from gogi import Candidate, Entry, MemoryDictionary, Sense
from gogi.languages import load_language
from gogi.languages.language import Target
from gogi.model.ranking import ranked
from gogi.scorers.scorer import Scores

SCORES = Scores(
    np.array([0.1, 0.8, 0.1, 1.0, 0.5, 0.5], np.float32), np.array([0.123456, 0, 1]), rejected=[1]
)
DICTIONARY = MemoryDictionary(Entry(id.upper(), (id * 2,), (), (id,)) for id in "abcdef")


def target(start, *ids):
    return Target("x y z", [], 0, 0, start, start + 1, tuple(Sense(id.upper(), id) for id in ids))


@pytest.mark.parametrize(("top", "shown"), [(1, 1), (2, 2), (10**30, 3), (None, 3)])
def test_each_target_is_ranked_apart_and_ties_keep_the_dictionarys_order(top, shown):
    targets = [target(0, "a", "b", "c"), target(2, "d"), target(4, "e", "f")]
    first, rejected, last = ranked(targets, SCORES, top, load_language("en"), DICTIONARY)
    assert (
        first.candidates
        == (Candidate("b", 0.8, ""), Candidate("a", 0.1, "", "aa", "a"), Candidate("c", 0.1, "", "cc", "c"))[
            :shown
        ]
    )
    assert (first.surface, first.word, first.reading, first.status, first.novelty) == (
        "x",
        "B",
        "b",
        "ok",
        0.1235,
    )
    assert rejected is None
    assert (last.start, last.sense, last.reading, last.status) == (4, "e", "e", "unsure")


def test_a_word_with_one_sense_is_unsure_if_that_does_not_fit():
    scores = Scores(np.ones(2), np.array([0.2, 0.7]))
    records = ranked([target(0, "a"), target(2, "d")], scores, 1, load_language("en"), DICTIONARY)
    assert [(record.probability, record.status) for record in records] == [(1, "ok"), (1, "unsure")]


def test_a_bare_definition_must_be_surer_than_a_sense_with_a_share():
    bare = target(0, "a", "b")
    shared = structs.replace(bare, senses=tuple(structs.replace(sense, share=1) for sense in bare.senses))
    scores = Scores(np.array([0.8, 0.2, 0.8, 0.2, 0.95, 0.05]), np.zeros(3), sure=0.9)
    records = ranked([bare, shared, bare], scores, 1, load_language("en"), DICTIONARY)
    assert [record.status for record in records] == ["unsure", "ok", "ok"]
