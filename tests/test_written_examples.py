from collections import defaultdict

from gogi.dictionaries.downloads import packaged_jmdict
from gogi.scorers.sense_vectors.packed_wordnet import PackedWordNet
from gogi.scorers.sense_vectors.wordnet import WORDNET
from training.english.written import EXAMPLES
from training.japanese.written import read_written
from training.written import read_lines


def test_the_written_examples_pass_their_checks_and_cover_the_common_entries():
    written = read_written(packaged_jmdict())
    assert len({example.word for example in written.examples}) > 6000
    assert written.shares["1207610#1"] < 50  # 掛ける is seldom "to hang up"
    assert sum(written.spellings["人気"].values()) == 100


def test_the_english_shares_are_of_wordnets_senses_and_add_up():
    wordnet, words = PackedWordNet(WORDNET), defaultdict(list)
    for line in read_lines(EXAMPLES):
        words[line.name.partition("#")[0]].append(line.share)
    assert len(words) > 9000
    for name, shares in words.items():
        senses = [
            sense for sense in wordnet[name[:-2]].senses if sense.synset[-1].replace("s", "a") == name[-1]
        ]
        assert (len(shares), sum(shares)) == (len(senses), 100), name
