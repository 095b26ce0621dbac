"""The encoder of `ja-fast`: a small convolutional student of the multilingual transformer."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from gogi.dictionary import Dictionary
from gogi.features.encoder import Encoder, Mention
from gogi.formats.corpus import read_corpus
from gogi.learn.arrays import unit
from gogi.model.material import definitions_of
from gogi.text.analyser import Analyser

from ..distillation import Student, distil

_SENTENCES = 60_000
_DEFINITIONS = 15_000
_VOCABULARY = 20_000
_WIDTH = 96  # of the student's vectors, which are the teacher's main components


def teach(
    teacher: Encoder, corpus: Sequence[Path], dictionary: Dictionary, analyser: Analyser, output: Path
) -> None:
    """Save a student that gives the teacher's vectors for the words of a corpus, and for definitions."""
    rng = random.Random(0)
    texts = [p.text[start:end] for p in read_corpus(corpus) for start, end in analyser.sentences(p.text)]
    texts = rng.sample(texts, _SENTENCES)
    mentions: list[Mention] = [
        (text, token.start, token.end)
        for text, tokens in zip(texts, analyser.tokenize(texts), strict=True)
        for token in tokens
        if token.pos != "other"
    ]
    glosses = [m for entry in dictionary.values() if len(entry.senses) > 1 for m in definitions_of(entry)]
    for text, start, end in rng.sample(glosses, _DEFINITIONS):
        mentions += [(text, start, end), (text, 0, len(text))]

    vectors = teacher.encode(mentions)[0]
    vectors -= vectors.mean(0)
    components = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_WIDTH:]
    tokenizer, embeddings = _vocabulary(teacher.checkpoint.folder(), {text for text, _, _ in mentions})
    torch.manual_seed(0)
    student = Student(tokenizer, _WIDTH, width=_WIDTH, distances=(1, 2), embeddings=embeddings)
    distil(student, mentions, torch.from_numpy(unit(vectors @ components)), epochs=5)
    student.save(output)


def _vocabulary(teacher: Path, texts: set[str]) -> tuple[Tokenizer, torch.Tensor]:
    """Return the teacher's tokenizer and embeddings, cut down to the subwords that the texts use most."""
    file = teacher / "tokenizer.json"
    model = json.loads(file.read_bytes())["model"]
    whole = Tokenizer.from_file(str(file))
    whole.no_padding()
    counts = Counter(
        id for each in whole.encode_batch(sorted(texts), add_special_tokens=False) for id in each.ids
    )
    del counts[model["unk_id"]]
    kept = [model["unk_id"], *(id for id, _ in counts.most_common(_VOCABULARY - 1))]
    tokenizer = Tokenizer(models.Unigram([tuple(model["vocab"][id]) for id in kept], unk_id=0))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    embeddings = load_file(teacher / "model.safetensors")["embeddings.word_embeddings.weight"]
    return tokenizer, torch.from_numpy(embeddings[kept])
