"""The constants of the default method, which all words of a language share.

`training.default_method` fits them, each set with its language's default encoder.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from gogi.dictionary import Edition


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    # The prior variance of each kind of weight.
    vectors: tuple[float, float]  # the target's and the context's
    words: tuple[float, float, float, float, float]  # from two before the target to two after
    phrases: float  # the trigrams that end or start with the target
    ngrams: float
    tags: float
    sentence: float
    constant: float
    without_encoder: float  # how much more the features must then explain

    noise: tuple[float, float, float]  # of a label, an example and an expanded sentence
    # How far the target's and the context's vector (rows) should point at a definition's headword and whole.
    definition: tuple[tuple[float, float], tuple[float, float]]

    # From regression scores to calibrated log odds. The last three count less as labels arrive.
    sharpness: float
    sharpness_by_senses: float
    by_labels: float
    half_trust: float  # the number of labels at which they count half
    sharpness_by_dictionary: float
    by_order: float
    without_instances: float  # regression starves such a sense, though the dictionary vouches for it

    def variance(self, feature: str) -> float:
        """Return the prior variance of the weight on one of `window_features`."""
        return self._variances.get(feature.partition("=")[0], self.ngrams)

    @cached_property
    def _variances(self) -> dict[str, float]:
        variances = {"word": self.sentence, "trigram-2": self.phrases, "trigram+0": self.phrases}
        for offset, word in enumerate(self.words, -2):
            kinds = {"surface": word, "lemma": word, "tag": self.tags, "pos": self.tags}
            variances |= {f"{kind}{offset:+}": variance for kind, variance in kinds.items()}
        return variances


ENGLISH = Hyperparameters(
    vectors=(0.96, 0.037),
    words=(0.048, 0.013, 0.0081, 0.065, 0.011),
    phrases=0.18,
    ngrams=0.015,
    tags=0.0025,
    sentence=0.006,
    constant=0.042,
    without_encoder=0.79,
    noise=(0.57, 0.61, 65.0),
    definition=((0.32, 0.57), (-0.32, -0.08)),
    sharpness=3.9,
    sharpness_by_senses=0.28,
    by_labels=-0.1,
    half_trust=8.3,
    sharpness_by_dictionary=0.45,
    by_order=0.77,
    without_instances=0.46,
)

GENERAL = Hyperparameters(
    vectors=(0.6, 0.48),
    words=(0.15, 0.04, 0.008, 0.025, 0.037),
    phrases=0.034,
    ngrams=0.024,
    tags=0.035,
    sentence=0.02,
    constant=0.02,
    without_encoder=3.5,
    noise=(1.5, 1.5, 4.5),
    definition=((0.07, 0.55), (0.08, 0.12)),
    sharpness=3.2,
    sharpness_by_senses=0.34,
    by_labels=0.17,
    half_trust=11.0,
    sharpness_by_dictionary=0.43,
    by_order=1.7,
    without_instances=2.4,
)

JAPANESE = Hyperparameters(
    vectors=(0.6, 0.24),
    words=(0.15, 0.04, 0.008, 0.025, 0.037),
    phrases=0.068,
    ngrams=0.012,
    tags=0.035,
    sentence=0.02,
    constant=0.02,
    without_encoder=3.5,
    noise=(0.73, 1.5, 4.5),
    definition=((0.07, 0.39), (0.24, -0.04)),
    sharpness=3.2,
    sharpness_by_senses=0.34,
    by_labels=0.17,
    half_trust=5.5,
    sharpness_by_dictionary=0.43,
    by_order=1.6,
    without_instances=2.4,
)

# JMdict's definitions are English, and the Japanese encoder is tuned to match them.
JMDICT = replace(JAPANESE, vectors=(0.8, 0.073), definition=((0.24, 0.44), (-0.09, -0.05)))


def hyperparameters_for(language: str, edition: Edition) -> Hyperparameters:
    if language == "ja":
        return JMDICT if edition.scheme == "jmdict" else JAPANESE
    return ENGLISH if language == "en" else GENERAL
