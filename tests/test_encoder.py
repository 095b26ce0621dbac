import json
import multiprocessing
import pickle
import shutil
import struct
from concurrent.futures import ProcessPoolExecutor

import ctranslate2
import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from tokenizers import BertWordPieceTokenizer

import gogi
from gogi import ModelError, ResourceError
from gogi.encoders.encoder import Hardware
from gogi.encoders.loading import load_encoder
from gogi.files.cache import cache_dir
from gogi.learn.arrays import unit

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "river", "bank", "##s", "lends", "."]
WIDTH, HEADS = 32, 4


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """A two-layer BERT with random weights."""
    folder, rng = tmp_path_factory.mktemp("bert"), np.random.default_rng(0)
    heights = {"word": len(WORDS), "position": 128, "token_type": 2}
    weights = {
        f"embeddings.{kind}_embeddings.weight": rng.normal(size=(n, WIDTH)) for kind, n in heights.items()
    }
    norms, linears = ["embeddings"], []
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        linears += [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        linears += [f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")]
    # Without VNNI, a processor clips the sum of two neighbouring int8 products, so one of each pair is zero.
    chequered = np.indices((WIDTH, WIDTH)).sum(0) % 2
    for name in linears:
        weights[f"{name}.weight"] = chequered * rng.normal(size=(WIDTH, WIDTH)) * (2 / WIDTH) ** 0.5
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = rng.uniform(0.5, 1.5, WIDTH)
    for name in linears + [f"{name}.LayerNorm" for name in norms]:
        weights[f"{name}.bias"] = rng.normal(size=WIDTH) / 10
    save_file(
        {name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors"
    )
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "num_hidden_layers": 2,
        "num_attention_heads": HEADS,
    }
    (folder / "config.json").write_text(json.dumps(config))
    BertWordPieceTokenizer({word: i for i, word in enumerate(WORDS)}).save(str(folder / "tokenizer.json"))
    return folder


def reference(checkpoint, pieces, layers):
    """BERT's forward pass, written out."""
    w = load_file(checkpoint / "model.safetensors")

    def linear(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    ids = [WORDS.index(piece) for piece in ["[CLS]", *pieces, "[SEP]"]]
    x = w["embeddings.word_embeddings.weight"][ids] + w["embeddings.position_embeddings.weight"][: len(ids)]
    x = norm(x + w["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(layers)):
        q, k, v = (
            linear(x, f"{layer}.attention.self.{part}").reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = (
            (softmax(q @ k.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5, -1) @ v).swapaxes(0, 1).reshape(x.shape)
        )
        x = norm(x + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = linear(x, f"{layer}.intermediate.dense")
        x = norm(
            x + linear(inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output"
        )
    return x


@pytest.mark.parametrize("layers", [1, 2])
def test_vectors_agree_with_a_plain_forward_pass(checkpoint, layers):
    mentions = [("The river banks.", 10, 15), ("bank", 0, 4)]
    spans, contexts = load_encoder(f"{checkpoint}:{layers}").encode(mentions).swapaxes(0, 1)
    states = reference(checkpoint, ["the", "river", "bank", "##s", "."], layers)
    assert unit(spans[0]) @ unit(states[3:5].mean(0)) > 0.999
    assert unit(contexts[0]) @ unit(states.mean(0)) > 0.999
    assert unit(spans[1]) @ unit(reference(checkpoint, ["bank"], layers)[1]) > 0.999


def test_a_target_in_a_long_text_is_seen_in_a_window_around_it(checkpoint):
    encoder, around = load_encoder(checkpoint), "the river " * 64
    near, far = (f"{lead}{around}bank {around}" for lead in ("", "lends " * 336))
    vectors = encoder.encode([(text, text.index("bank"), text.index("bank") + 4) for text in (near, far)])
    assert vectors[0] == pytest.approx(vectors[1])


def test_a_damaged_cache_is_rebuilt(checkpoint):
    encoder = load_encoder(checkpoint)
    (cache_dir() / f"encoder-{encoder.checkpoint.key}" / "model.bin").write_bytes(b"cut")
    mention = [("the bank", 4, 8)]
    assert load_encoder(checkpoint).encode(mention)[0] == pytest.approx(encoder.encode(mention)[0])


def test_a_model_keeps_its_encoder_and_refuses_another(checkpoint, example, tmp_path):
    moved = shutil.copytree(checkpoint, tmp_path / "encoder")
    tagger = gogi.train(**example("en"), encoder=moved)
    tagger.save(tmp_path / "model")
    shutil.rmtree(moved)
    assert gogi.load(tmp_path / "model").tag("The bank lends.") == tagger.tag("The bank lends.")
    with (tmp_path / "model/encoder/config.json").open("a") as file:
        file.write(" ")
    with pytest.raises(ModelError, match="not the one that it was trained with"):
        gogi.load(tmp_path / "model")


def test_a_mistyped_folder_is_no_download():
    with pytest.raises(ModelError, match="there is no encoder"):
        load_encoder("./no/such/folder")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_forked_child_can_encode(checkpoint):
    encoder, mentions = load_encoder(checkpoint), [("the river bank", 10, 14)]
    context = multiprocessing.get_context("fork")
    expected, answers = encoder.encode(mentions), context.Queue()
    context.Process(target=lambda: answers.put(encoder.encode(mentions)), daemon=True).start()
    assert np.allclose(answers.get(timeout=60), expected)


def test_bfloat16_weights_are_read(checkpoint, tmp_path):
    copy, header, content = shutil.copytree(checkpoint, tmp_path / "encoder"), {}, b""
    for name, array in load_file(copy / "model.safetensors").items():
        halves = np.frombuffer(array.tobytes(), "<u2")[1::2].tobytes()
        offsets = [len(content), len(content := content + halves)]
        header[name] = {"dtype": "BF16", "shape": array.shape, "data_offsets": offsets}
    text = json.dumps(header).encode()
    (copy / "model.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + content)
    full, half = (load_encoder(each).encode([("the bank", 4, 8)])[0, 0] for each in (checkpoint, copy))
    assert unit(full) @ unit(half) > 0.999


@pytest.mark.parametrize(
    ("file", "change", "reason"),
    [
        (
            "config.json",
            {"position_embedding_type": "relative_key"},
            "position_embedding_type is 'relative_key'",
        ),
        ("config.json", {"hidden_act": "relu"}, "hidden_act is 'relu'"),
        ("config.json", {"model_type": "modernbert"}, "type is 'modernbert'"),
        ("config.json", {"num_hidden_layers": 3}, "lacks 'encoder.layer.2"),
        ("config.json", None, "config.json cannot be read"),
        ("tokenizer.json", None, "tokenizer.json cannot be read"),
        ("tokenizer.json", {"post_processor": None}, "one token before"),
        ("model.safetensors", None, "model.safetensors is damaged"),
    ],
)
def test_an_encoder_that_cannot_be_run_is_refused_with_the_reason(checkpoint, tmp_path, file, change, reason):
    path = shutil.copytree(checkpoint, tmp_path / "encoder") / file
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change) if change else "version 1")
    with pytest.raises(ModelError, match=reason):
        load_encoder(path.parent)


@pytest.mark.parametrize(
    ("error", "said"),
    [("EntryNotFoundError", r"has no tokenizer\.json"), ("LocalEntryNotFoundError", "network")],
)
def test_a_file_that_the_hub_lacks_is_not_blamed_on_the_network(checkpoint, monkeypatch, error, said):
    def download(name, file, revision):
        if file == "tokenizer.json":
            raise getattr(huggingface_hub.errors, error)("no")
        return checkpoint / file

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(gogi.GogiError, match=said):
        load_encoder("owner/model")


def test_a_driver_without_cublas_leaves_the_cpu(checkpoint, monkeypatch):
    class WithoutCublas:
        def forward_batch(self, *arguments, **options):
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    real, mentions = ctranslate2.Encoder, [("the bank", 4, 8)]
    expected = (encoder := load_encoder(checkpoint, Hardware("cpu"))).encode(mentions)
    made = (copy := cache_dir() / f"encoder-{encoder.checkpoint.key}" / "model.bin").stat().st_mtime_ns
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(
        ctranslate2,
        "Encoder",
        lambda path, **given: real(path, **given) if given["device"] == "cpu" else WithoutCublas(),
    )
    assert load_encoder(checkpoint).encode(mentions) == pytest.approx(expected)
    assert copy.stat().st_mtime_ns == made
    with pytest.raises(ResourceError, match=r"libcublas.*--device cpu"):
        load_encoder(checkpoint, Hardware("cuda"))


def test_a_model_whose_line_ends_git_changed_opens_and_saves(checkpoint, example, tmp_path):
    (tagger := gogi.train(**example("en"), encoder=checkpoint)).save(tmp_path / "model")
    for file in (tmp_path / "model").rglob("*.json*"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    gogi.load(tmp_path / "model").save(tmp_path / "again")
    assert gogi.load(tmp_path / "again").tag("The bank lends.") == tagger.tag("The bank lends.")


def test_embed_gives_a_row_a_use(uses, japanese):
    tagger = gogi.load("en-fast")
    shore, other_shore, lender, _ = vectors = tagger.embed(iter(uses("shore", "lender", count=2)))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert shore @ other_shore > shore @ lender
    assert tagger.embed([]).shape == (0, len(shore))
    with pytest.raises(gogi.InputError, match="no encoder"):
        japanese.embed(japanese.labels)


def test_taggers_work_in_a_process_pool(checkpoint, example):
    taggers = [gogi.train(**example("en"), encoder=name) for name in (checkpoint, "fast")]
    taggers += [gogi.train(**example("en"), method="cluster"), gogi.load("en-fast")]
    texts = ["The bank lends.", "Mice ran along the bank."]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for tagger in taggers:
            assert list(pool.map(tagger.tag, texts)) == list(map(tagger.tag, texts))
    assert pickle.loads(sent := pickle.dumps(taggers[-1])) is pickle.loads(sent)
