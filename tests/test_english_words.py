"""English words as a reader finds them, with the packaged WordNet and with other editions of it."""

import pytest

import gogi
from gogi.errors import InputError
from gogi.instance import Instance


@pytest.fixture(scope="module")
def en():
    return gogi.load("en-fast")


def at(tagger, marked, **options):
    """Return the records that overlap the brackets, and the text between them."""
    start, end = marked.index("["), marked.index("]") - 1
    text = marked.replace("[", "").replace("]", "")
    return [r for r in tagger.tag(text, **options) if r.start < end and r.end > start], text[start:end]


@pytest.mark.parametrize(
    ("marked", "headword"),
    [
        ("They [called] the wedding off.", "call off"),
        ("Please [pick] me up at six.", "pick up"),
        ("She [put] the book on the shelf.", "put"),
        ("He [threw] the bottle out the window.", "throw"),
        ("The [tempera-\nture] fell.", "temperature"),
        ("It was [pro-\r\n  duced] here.", "produce"),
        ("The [dis\u00ad\ncovery] was made.", "discovery"),
        ("She is a [well-\nknown] poet.", "well-known"),
        ("Both [mothers-in-law] came.", "mother-in-law"),
        ("Old [men-of-war] lay at anchor.", "man-of-war"),
        ("Two [passers-by] helped.", "passer-by"),
        ("The [WHO] met on Wednesday in Russia.", "WHO"),
        ("The WHO met on [Wednesday] in Russia.", "Wednesday"),
        ("She flew to [Turkey] in spring.", "Turkey"),
        ("We roasted a [turkey] for dinner.", "turkey"),
        ("They moved to [New York] last year.", "New York"),
        ("Many [Americans] drive to work.", "American"),
        ("It was put to the [Committee] again.", "committee"),
    ],
)
def test_a_word_is_one_record_with_its_headword(en, marked, headword):
    records, surface = at(en, marked)
    assert [(r.surface, r.headword, r.kind) for r in records] == [(surface, headword, "word")]


@pytest.mark.parametrize(
    "marked",
    [
        "They called the wedding [off].",
        "Our site is [kitchen].example.com now.",
        "Write to [sales]@example.org today.",
        "See https://example.com/[Garden]/tools for more.",
    ],
)
def test_what_is_no_word_has_no_record(en, marked):
    assert at(en, marked)[0] == at(en, marked, everything=True)[0] == []


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. [Bush] waved.",
        "Thanks, [Bill]!",
        "I met [Rose] at the station.",
        "We hired [Mary Cook] in June.",
        "[John] drove home.",
    ],
)
def test_a_name_has_no_sense_unless_it_is_pointed_at(en, marked):
    [name], surface = at(en, marked, everything=True)
    assert (name.surface, name.kind, name.sense, at(en, marked)[0]) == (surface, "name", None, [])
    assert en.rank(marked.replace("[", "").replace("]", ""), name.end - 4, name.end).sense


@pytest.mark.parametrize(
    ("marked", "word", "pos"),
    [
        ("[Lawyers] at the firm declined to speak.", "lawyer", "noun"),
        ("[Bacteria] such as these live in soil.", "bacteria", "noun"),
        ("[Steel] is also needed for the roof.", "steel", "noun"),
        ("The trend is shown in [Figure] 2.", "figure", "noun"),
        ("They hired [about] 25 people.", "about", "adverb"),
        ("Does anyone still live [there]?", "there", "adverb"),
    ],
)
def test_a_word_that_only_looks_like_a_name_or_a_function_word_has_a_sense(en, marked, word, pos):
    assert [(record.word, record.pos) for record in at(en, marked)[0]] == [(word, pos)]


@pytest.mark.parametrize("marked", ["[Ray] took a drink.", "A book [about] us.", "[There] is no time."])
def test_a_name_or_a_function_word_in_such_a_place_has_none(en, marked):
    assert at(en, marked)[0] == []


@pytest.mark.parametrize(
    "line", ["Heavy Storms Close Roads Across the Region", "Don't Feed the Animals", "Getting Started"]
)
def test_title_case_and_capitals_change_nothing(en, line):
    title, upper, lower = ([(r.start, r.word) for r in en.tag(t)] for t in (line, line.upper(), line.lower()))
    assert title == upper == lower != []


@pytest.mark.parametrize("marked", ["[1]\n00:00:01", "[1]\n000", "They won [1-0] at home."])
def test_numbers_are_not_joined(en, marked):
    assert at(en, marked)[0] == []
    assert {record.word for record in at(en, marked, everything=True)[0]} <= {"0", "1"}


def test_a_heading_that_runs_into_its_text(en):
    words = [record.word for record in en.tag("Local Farmers Fear Dry Summer\nThe rain has stopped.")]
    assert {"farmer", "fear", "summer", "rain"} < set(words)


def test_a_collocation_is_a_phrase_over_its_words(en):
    records, _ = at(en, "We cooked a [sirloin steak] tonight.")
    assert [(r.word, r.kind) for r in records] == [
        ("sirloin", "word"),
        ("sirloin_steak", "phrase"),
        ("steak", "word"),
    ]


def test_synsets_have_princetons_offsets(en):
    sense = next(sense for sense in en.dictionary["bank"].senses if sense.id == "bank%1:14:00::")
    assert (sense.synset, sense.category) == ("08420278-n", "noun.group")
    record = en.tag("It was enormous.")[-1]
    assert (record.synset[-2:], record.category) == ("-a", "adj.all")


def test_no_two_labels_of_a_word_are_alike(en):
    for word in "late", "well", "smith", "springfield", "break":
        labels = [sense.definition for sense in en.dictionary[word].senses]
        assert len(set(labels)) == len(labels)
    assert "opposite of early" in en.dictionary["late"].senses[0].definition


def test_the_table_says_once_how_to_get_definitions(run_gogi):
    result = run_gogi("tag", "--model", "en-fast", "--format", "table", "--text", "The dog barked.")
    assert result.stderr.count("gogi download wordnet") == 1


@pytest.mark.parametrize(("tag", "pos"), [("NOUN", "noun"), ("n", "noun"), ("VBZ", "verb"), ("v", "verb")])
def test_other_tag_sets(en, tag, pos):
    ranked = en.rank("It banks.", 3, 8, pos=tag)
    assert ranked.pos == pos
    assert en.tag_instances([Instance(text="It banks.", start=3, end=8, pos=tag)], top=None) == [ranked]


def test_an_unknown_tag_is_an_error(en):
    with pytest.raises(InputError, match="'banana' is no part of speech"):
        en.rank("It banks.", 3, 8, pos="banana")


def test_a_lexical_sample_gets_answers(run_gogi, tmp_path):
    (tmp_path / "a.xml").write_text(
        '<corpus><lexelt item="bank.n"><instance id="b1"><context>'
        "They fished from the muddy <head>bank</head> of the river.</context></instance></lexelt></corpus>"
    )
    result = run_gogi("tag", tmp_path / "a.xml", "--model", "en-fast", "--format", "key")
    assert result.stdout == "bank.n b1 bank%1:17:01::\n"


def test_another_edition_has_the_learned_senses_and_its_own_new_ones(tmp_path):
    # The first two definitions are of no use, so only what was learned can tell those senses apart.
    senses = {
        "1.14.00..": "first",
        "1.17.01..": "second",
        "1.06.77..": "a spiny tropical fish of coral reefs",
    }
    (tmp_path / "a.xml").write_text(
        '<LexicalResource><Lexicon id="x" label="New" language="en" version="9"><LexicalEntry id="e">'
        '<Lemma writtenForm="bank" partOfSpeech="n"/>'
        + "".join(f'<Sense id="x-bank__{key}" synset="{key}"/>' for key in senses)
        + "</LexicalEntry>"
        + "".join(
            f'<Synset id="{key}"><Definition>{text}</Definition></Synset>' for key, text in senses.items()
        )
        + "</Lexicon></LexicalResource>"
    )
    texts = (
        "The bank raised its interest rates on loans.",
        "They fished from the muddy bank of the river.",
        "A striped bank swam past the diver, flicking its fins.",
    )
    tagger = gogi.load("en", dictionary=tmp_path / "a.xml")
    money, river, fish = (tagger.tag(text)[0] for text in texts)
    assert [money.synset, river.synset] == list(senses)[:2]
    new = [c.probability for r in (money, river, fish) for c in r.candidates if c.sense.endswith("77..")]
    assert new[2] > 5 * max(new[:2])
