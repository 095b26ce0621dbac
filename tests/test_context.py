"""What `en` takes from the sentences around a use."""

from dataclasses import replace

import pytest

import gogi
from gogi.model.context import windows_in

RIVER, MONEY = "bank%1:17:01::", ("bank%1:14:00::", "bank%1:06:00::")
PADDLING = "We paddled down the river all morning."
ERRAND = "We needed cash and a loan for the new house."
STOP = "Later they stopped by the bank."


@pytest.fixture(scope="module")
def en():
    return gogi.load("en")


def senses(records, word):
    return [record.sense for record in records if record.word == word]


def test_the_sentence_before_decides(en):
    assert senses(en.tag(f"{PADDLING} {STOP}"), "bank") == [RIVER]
    assert senses(en.tag(f"{ERRAND}\n{STOP}"), "bank")[0] in MONEY


def test_a_paragraph_has_the_same_senses_after_any_other(en):
    def last(text):
        return en.tag(text)[-1].candidates

    assert last(f"{PADDLING}\n\n{STOP}") == last(f"{ERRAND}\n\n{STOP}") == last(STOP)


def test_windows_are_full_and_hold_each_sentence_once():
    text = "One. Two. Three.\n\nFour. Five."
    spans = [(0, 4), (5, 9), (10, 16), (18, 23), (24, 29)]
    assert list(windows_in(text, spans, 12)) == [
        ("One. Two.", 0),
        ("One. Two.", 5),
        ("Three.", 0),
        ("Four. Five.", 0),
        ("Four. Five.", 6),
    ]
    assert not list(windows_in("", [], 12))


def test_the_sentences_of_an_all_words_text_are_context_for_each_other(en, tmp_path):
    def sentence(name, text, word):
        instance = f'<instance id="{name}.t0" lemma="{word}" pos="NOUN">{word}</instance>'
        tokens = (instance if token == word else f"<wf>{token}</wf>" for token in text.rstrip(".").split())
        return f'<sentence id="{name}">{"".join(tokens)}<wf>.</wf></sentence>'

    one, other = sentence("a", PADDLING, "river") + sentence("b", STOP, "bank"), sentence("c", STOP, "bank")
    (tmp_path / "all.data.xml").write_text(
        f'<corpus><text id="d0">{one}</text><text id="d1">{other}</text></corpus>'
    )
    instances = list(gogi.read_instances(tmp_path / "all.data.xml"))
    _, beside, alone = en.tag_instances(instances)
    assert (beside.sense, beside.start, beside.surface) == (RIVER, 26, "bank")
    assert alone.sense == en.tag_instances([replace(instances[1], document=None)])[0].sense != RIVER


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Workers at the chemical plant water the tomato plants that grow by its gate.", "plant"),
        ("The court ruled that the tennis court must close.", "court"),
        ("The cook who chopped a head of lettuce is now head of the company.", "head"),
        ("The prisoner in the next cell had cancer cells in his lungs.", "cell"),
    ],
)
def test_two_uses_in_one_clause_are_decided_apart(en, text, word):
    first, second = senses(en.tag(text), word)
    assert first != second
