# ruff: noqa: E402
import copy
import json
import math
import multiprocessing
import os
import pickle
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

transformers = pytest.importorskip("transformers")

import tokenizers
from compare import differences, everything_in, fields, load, outcome
from tokenizers import AddedToken, decoders, models, normalizers, pre_tokenizers, processors

import tokload
from tokload._transformers import link, patch_if_asked
from tokload._transformers.batch import Batch, _allowed_cores
from tokload._transformers.engine import Engine

LoadBoth = Callable[[str], tuple[Any, Any]]

ROOT = Path(__file__).resolve().parents[4]
FIXTURES = ROOT / "tests/fixtures"
PROSE = (ROOT / "LICENSE").read_text(encoding="utf-8")
TEXT = "Hello, World! Foo and foo lived in Z\xfcrich for 1234 days."
PIPELINES = [f"pipelines/{path.name}" for path in sorted(FIXTURES.glob("pipelines/*"))]
BERT = "pipelines/bert"


@pytest.fixture
def load_both() -> Iterator[LoadBoth]:
    """Loads a fixture without the patch, for the expected values, and then with it."""

    def load_twice(name: str) -> tuple[Any, Any]:
        tokload.unpatch_transformers()
        plain = load(str(FIXTURES / name))
        assert tokload.patch_transformers()
        return plain, load(str(FIXTURES / name))

    yield load_twice
    tokload.unpatch_transformers()


def ran_on_tokload(batch: Any) -> bool:
    return type(batch[0]) is not tokenizers.Encoding


def results(tokenizer: Any) -> Any:
    batch = tokenizer([TEXT, "Foo"], return_token_type_ids=True)
    ids = batch["input_ids"][0]
    return everything_in(batch), [
        tokenizer.decode(ids, skip_special_tokens=s) for s in (False, True)
    ]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name", [*PIPELINES, "cases/chat-named-tokens", "cases/saved-truncation-and-padding"]
)
def test_random_calls_give_the_same(load_both: LoadBoth, name: str) -> None:
    tally: Counter[str] = Counter()
    assert list(differences(*load_both(name), PROSE, 100, tally)) == []
    assert tally["on tokload"] > 0.8 * tally["encodings"]


def test_only_what_is_read_is_worked_out(load_both: LoadBoth) -> None:
    batch = load_both(BERT)[1]([TEXT], [TEXT], truncation=True, max_length=16)
    worked_out = vars(batch[0]._batch)
    assert "details" not in worked_out
    assert batch.tokens()[0] == "<s>"
    assert "details" not in worked_out
    assert batch.word_ids()[0] is None and batch.char_to_token(0) == 1
    assert "details" in worked_out and "originals" not in worked_out


def test_details_past_a_limit_come_from_tokenizers(
    load_both: LoadBoth, monkeypatch: pytest.MonkeyPatch
) -> None:
    def refuse(batch: Batch) -> None:
        raise tokload.LimitError("too many windows")

    monkeypatch.setattr(Batch, "details", property(refuse))
    plain, patched = (each(TEXT, truncation=True, max_length=8) for each in load_both(BERT))
    assert ran_on_tokload(patched)
    assert everything_in(patched) == everything_in(plain)


@pytest.mark.parametrize(
    "inputs",
    [[b"bytes"], ["\ud800"], [None], [("a", "b", "c")], [["a", "b"]], [("a", 1)], "text", [], None],
)
@pytest.mark.parametrize("pretokenized", [False, True, 1])
def test_odd_inputs_end_as_before(load_both: LoadBoth, inputs: Any, pretokenized: Any) -> None:
    def encode(tokenizer: Any) -> Any:
        return list(map(fields, tokenizer.backend_tokenizer.encode_batch(inputs, pretokenized)))

    plain, patched = load_both(BERT)
    assert outcome(encode, patched) == outcome(encode, plain)


@pytest.mark.parametrize(
    "ids", [[-1], [5, 10**6], [2**32 + 5], [5.0], ["5"], [None], (5,), b"5", [True]]
)
def test_odd_ids_end_as_before(load_both: LoadBoth, ids: Any) -> None:
    plain, patched = (each.backend_tokenizer for each in load_both(BERT))
    assert outcome(patched.decode, ids) == outcome(plain.decode, ids)


def set_item(backend: Any) -> None:
    backend.pre_tokenizer[0] = pre_tokenizers.WhitespaceSplit()


def train(backend: Any) -> None:
    trainer = tokenizers.trainers.WordPieceTrainer(special_tokens=["<unk>"], show_progress=False)
    backend.train_from_iterator([PROSE], trainer)


CHANGES: dict[str, Callable[[Any], Any]] = {
    "add_tokens": lambda b: b.add_tokens(["lived"]),
    "add_special_tokens": lambda b: b.add_special_tokens(["Foo"]),
    "normalizer": lambda b: setattr(b, "normalizer", normalizers.NFD()),
    "no normalizer": lambda b: setattr(b, "normalizer", None),
    "pre_tokenizer": lambda b: setattr(b, "pre_tokenizer", pre_tokenizers.WhitespaceSplit()),
    "post_processor": lambda b: setattr(b, "post_processor", processors.ByteLevel()),
    "decoder": lambda b: setattr(b, "decoder", decoders.Fuse()),
    "normalizer in place": lambda b: setattr(b.normalizer, "strip_accents", False),
    "model in place": lambda b: setattr(b.model, "max_input_chars_per_word", 3),
    "post_processor in place": lambda b: setattr(b.post_processor, "cls", ("<unk>", 0)),
    "decoder in place": lambda b: setattr(b.decoder, "cleanup", False),
    "item of a sequence": set_item,
    "within a sequence": lambda b: setattr(b.pre_tokenizer[1], "individual_digits", False),
    "state": lambda b: b.__setstate__(
        b.to_str().replace('"lowercase":true', '"lowercase":false').encode()
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=list(CHANGES))
def test_a_change_is_followed(load_both: LoadBoth, change: Callable[[Any], Any]) -> None:
    plain, patched = load_both(BERT)
    for each in (plain, patched):
        state = json.loads(each.backend_tokenizer.to_str())
        state["added_tokens"] = [t for t in state["added_tokens"] if not t["normalized"]]
        each.backend_tokenizer.__setstate__(json.dumps(state).encode())
        stages = [pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Digits(individual_digits=True)]
        each.backend_tokenizer.pre_tokenizer = pre_tokenizers.Sequence(stages)
    before = results(plain)
    expected_look_ups = everything_in(plain(TEXT))
    assert results(patched) == before
    earlier = patched(TEXT)
    change(plain.backend_tokenizer)
    assert results(patched) == before  # So that only its own change can outdate it.
    change(patched.backend_tokenizer)
    assert results(patched) == results(plain) != before
    assert ran_on_tokload(patched(TEXT))
    assert everything_in(earlier) == expected_look_ups


def test_training_is_followed(load_both: LoadBoth) -> None:
    patched = load_both(BERT)[1]
    before = results(patched)
    train(patched.backend_tokenizer)
    after = results(patched)
    tokload.unpatch_transformers()
    assert after == results(patched) != before


def test_a_change_while_unpatched_counts(load_both: LoadBoth) -> None:
    plain, patched = load_both(BERT)
    results(patched)
    tokload.unpatch_transformers()
    for each in (plain, patched):
        each.add_tokens(["lived"])
    tokload.patch_transformers()
    assert results(patched) == results(plain)


def test_a_method_that_was_bound_under_the_patch_does_not_go_stale(load_both: LoadBoth) -> None:
    """CLIP's class keeps its backend's `decode` in this way."""
    plain, patched = (each.backend_tokenizer for each in load_both(BERT))
    ids, decode = plain.encode(TEXT).ids, patched.decode
    before = decode(ids)
    tokload.unpatch_transformers()
    plain.decoder = patched.decoder = decoders.Fuse()
    assert decode(ids) == plain.decode(ids) != before


HISTORIES: dict[str, Callable[[Any], Any]] = {
    "made special": lambda b: b.add_special_tokens(["Foo"]),
    "no longer normalized": lambda b: b.add_tokens([AddedToken("Foo", normalized=False)]),
    "no longer special": lambda b: (b.add_special_tokens(["Foo"]), b.add_tokens(["Foo"])),
    "normalizer replaced": lambda b: setattr(b, "normalizer", normalizers.NFC()),
    "normalizer changed": lambda b: setattr(b.normalizer, "lowercase", False),
}


@pytest.mark.parametrize("split_special", [False, True])
@pytest.mark.parametrize("history", HISTORIES.values(), ids=list(HISTORIES))
def test_what_tokenizers_remembers_of_a_token_counts(
    load_both: LoadBoth, history: Callable[[Any], Any], split_special: bool
) -> None:
    plain, patched = load_both(BERT)
    for each in (plain, patched):
        each.split_special_tokens = split_special
        each.add_tokens(["Foo"])
        history(each.backend_tokenizer)
    assert results(patched) == results(plain)


def test_a_token_that_was_once_not_normalized_still_ends_a_piece(load_both: LoadBoth) -> None:
    plain, patched = load_both("pipelines/gpt2")
    for each in (plain, patched):
        each.backend_tokenizer.normalizer = normalizers.Strip()
        for normalized in (False, True):
            each.add_tokens([AddedToken("Foo", normalized=normalized)])
    assert results(patched) == results(plain)


def test_unigram_scores_keep_their_last_bit(load_both: LoadBoth) -> None:
    plain, patched = load_both("pipelines/unigram-template")
    score = -9.236738204956055  # tokenizers reads these digits as the next lower number.
    for each in (plain, patched):
        vocab = [("<unk>", 0.0), ("a", score), ("b", 0.0), ("ab", math.nextafter(score, -10))]
        each.backend_tokenizer.__setstate__(
            tokenizers.Tokenizer(models.Unigram(vocab, 0)).to_str().encode()
        )
        each.backend_tokenizer.model = models.Unigram(vocab, 0)
    assert copy.deepcopy(plain).tokenize("ab") != plain.tokenize("ab")
    assert everything_in(patched("ab")) == everything_in(plain("ab"))
    assert ran_on_tokload(patched("ab"))


def test_two_tokens_may_have_one_id(load_both: LoadBoth) -> None:
    plain, patched = load_both(BERT)
    for each in (plain, patched):
        vocab = {**each.backend_tokenizer.get_vocab(False), "hello": 5}
        each.backend_tokenizer.model = models.WordPiece(vocab, unk_token="<unk>")
    assert patched.encode(TEXT) == plain.encode(TEXT)
    assert tokload.fallback_reason(patched) == "two of its tokens have one id"


def test_dropout_stays_random(load_both: LoadBoth) -> None:
    patched = load_both("pipelines/gpt2")[1]
    assert ran_on_tokload(patched(TEXT))
    patched.backend_tokenizer.model.dropout = 0.5
    assert len({tuple(patched.encode(PROSE)) for _ in range(3)}) == 3
    assert "random" in str(tokload.fallback_reason(patched))


ODD_FRAMINGS = {
    "none": lambda: None,
    "empty": lambda: processors.Sequence([]),
    "other spelling": lambda: processors.BertProcessing(("[END]", 221), ("[START]", 220)),
    "second first": lambda: processors.TemplateProcessing("$A:2", "$B:0 $A:1"),
    "first twice": lambda: processors.TemplateProcessing("$A", "$A $B:1 $A"),
    "bytes last": lambda: processors.Sequence(
        [processors.BertProcessing(("</s>", 221), ("<s>", 220)), processors.ByteLevel()]
    ),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("make", ODD_FRAMINGS.values(), ids=list(ODD_FRAMINGS))
def test_odd_post_processors_give_the_same(load_both: LoadBoth, make: Callable[[], Any]) -> None:
    plain, patched = load_both(BERT)
    for each in (plain, patched):
        each.backend_tokenizer.post_processor = make()
    assert list(differences(plain, patched, PROSE, 60, Counter())) == []


@pytest.mark.parametrize("single", ["$A", "$A <s> <s>"])
def test_a_template_that_is_changed_in_place_cuts_as_before(
    load_both: LoadBoth, single: str
) -> None:
    plain, patched = load_both(BERT)
    for each in (plain, patched):
        template = processors.TemplateProcessing("<s> $A", "$A $B:1", [("<s>", 220)])
        each.backend_tokenizer.post_processor = template
        each.backend_tokenizer.post_processor.single = single
    assert patched.encode(TEXT, max_length=7) == plain.encode(TEXT, max_length=7)


def test_a_stage_written_in_python_runs(load_both: LoadBoth) -> None:
    class Upper:
        def normalize(self, text: Any) -> None:
            text.uppercase()

    plain, patched = load_both(BERT)
    for each in (plain, patched):
        each.backend_tokenizer.normalizer = normalizers.Normalizer.custom(Upper())
    assert results(patched) == results(plain)
    assert "Custom" in str(tokload.fallback_reason(patched))


def test_languages_take_turns_without_new_builds(load_both: LoadBoth) -> None:
    plain, patched = load_both("cases/source-language")
    for each in (plain, patched):
        each.tgt_lang = "deu_Latn"
    for _ in range(10):
        batch = patched(TEXT, text_target=TEXT)
        assert everything_in(batch) == everything_in(plain(TEXT, text_target=TEXT))
        assert batch["labels"] != batch["input_ids"]
        assert ran_on_tokload(batch)
    assert vars(patched.backend_tokenizer)[link.LINK]._builds == 2


def test_constant_changes_do_not_each_cost_a_build(
    load_both: LoadBoth, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(link, "PAUSE_PER_BUILD_TIME", 10**9)
    plain, patched = load_both(BERT)
    on_tokload = 0
    for word in TEXT.lower().split():
        for each in (plain, patched):
            each.add_tokens([word])
        assert results(patched) == results(plain)
        on_tokload += ran_on_tokload(patched(TEXT))
    assert on_tokload == link.FREE_BUILDS + 1


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_a_copy_shares_the_engine_but_no_changes(load_both: LoadBoth, duplicate: Any) -> None:
    plain, patched = load_both(BERT)
    other = duplicate(patched)
    assert other(TEXT)[0]._batch.engine is patched(TEXT)[0]._batch.engine
    other.add_tokens(["lived"])
    assert results(patched) == results(plain) != results(other)
    assert ran_on_tokload(copy.copy(patched)(TEXT))


def test_pickles_and_saved_files_hold_nothing_of_tokload(
    load_both: LoadBoth, tmp_path: Path
) -> None:
    saved = []
    for at, each in enumerate(load_both(BERT)):
        batch = each(TEXT, truncation=True, max_length=8)
        pickled = pickle.dumps((each, batch))
        assert b"_tokload" not in pickled and b"tokload._" not in pickled
        files = each.save_pretrained(tmp_path / str(at))
        contents = [Path(file).read_bytes() for file in files if Path(file).exists()]
        saved.append((contents, everything_in(pickle.loads(pickled)[1])))
    assert saved[0] == saved[1]


def test_an_encoding_can_be_changed_and_handed_back(load_both: LoadBoth) -> None:
    def use(tokenizer: Any) -> Any:
        backend = tokenizer.backend_tokenizer
        words = ["Hello", "world"]
        batch = tokenizer([words, TEXT.split()], is_split_into_words=True, add_special_tokens=False)
        words.clear()
        batch["input_ids"][0].clear()
        first, second = batch.encodings
        assert isinstance(first, tokenizers.Encoding)
        first.pad(12, direction="left")
        second.truncate(5, stride=1)
        made = [
            backend.post_process(first, pair=second),
            backend.post_processor.process(first),
            tokenizers.Encoding.merge([first, second]),
        ]
        return [(fields(each), len(each), repr(each)) for each in (first, second, *made)]

    plain, patched = load_both(BERT)
    assert use(patched) == use(plain)


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize("name", ["pipelines/llama2", "pipelines/gpt2"])
def test_a_decode_stream_takes_the_backend(load_both: LoadBoth, name: str, skip: bool) -> None:
    """As in vLLM, which decodes single ids to find the end of the prompt to start from."""

    def pieces(tokenizer: Any) -> list[str | None]:
        backend, ids = tokenizer._tokenizer, tokenizer.encode(TEXT + "\U0001f600")
        alone = [backend.decode([each], skip_special_tokens=skip) for each in ids]
        stream = decoders.DecodeStream(ids=ids[:3], skip_special_tokens=skip)
        return alone + [stream.step(backend, each) for each in ids[3:]]

    plain, patched = load_both(name)
    assert pieces(patched) == pieces(plain)


@pytest.mark.parametrize("max_length", [None, 60])
def test_a_chat_and_its_mask(load_both: LoadBoth, max_length: int | None) -> None:
    template = (
        "{% for m in messages %}{{ m.role }}: {% if m.role == 'user' %}{{ m.content }}{% else %}"
        "{% generation %}{{ m.content }}{% endgeneration %}{% endif %} {% endfor %}"
    )
    chat = [{"role": role, "content": TEXT} for role in ("user", "assistant") * 2]
    plain, patched = (
        each.apply_chat_template(
            [chat, chat[:2]],
            chat_template=template,
            return_dict=True,
            return_assistant_tokens_mask=True,
            truncation=max_length is not None,
            max_length=max_length,
        )
        for each in load_both("pipelines/gpt2")
    )
    assert ran_on_tokload(patched) and 1 in plain["assistant_masks"][0]
    assert everything_in(patched) == everything_in(plain)


def test_threads_share_a_tokenizer(load_both: LoadBoth) -> None:
    plain, patched = load_both(BERT)
    lines = PROSE.splitlines() * 4
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda line: everything_in(patched(line)), lines))
    assert found == [everything_in(plain(line)) for line in lines]


def test_a_call_keeps_its_truncation_through_a_build(
    load_both: LoadBoth, monkeypatch: pytest.MonkeyPatch
) -> None:
    def build_while_another_call_runs(original: Any) -> Engine:
        patched(TEXT)
        return build(original)

    plain, patched = load_both(BERT)
    build = Engine.of
    monkeypatch.setattr(Engine, "of", build_while_another_call_runs)
    assert patched.encode(TEXT, max_length=5) == plain.encode(TEXT, max_length=5)


def test_a_forked_worker_goes_on(load_both: LoadBoth) -> None:
    plain, patched = load_both(BERT)
    lines = PROSE.splitlines() * 200
    expected = plain(lines)["input_ids"]
    assert patched(lines)["input_ids"] == expected
    worker = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(patched(lines)["input_ids"] != expected), daemon=True
    )
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0


def test_a_fork_during_a_build_does_not_keep_the_child_off_tokload(
    load_both: LoadBoth, monkeypatch: pytest.MonkeyPatch
) -> None:
    def build_after_a_fork(original: Any) -> Engine:
        monkeypatch.undo()
        worker.start()
        return Engine.of(original)

    patched = load_both(BERT)[1]
    worker = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(not ran_on_tokload(patched(TEXT))), daemon=True
    )
    monkeypatch.setattr(Engine, "of", build_after_a_fork)
    patched(TEXT)
    worker.join(60)
    assert worker.exitcode == 0


def test_a_batch_keeps_to_the_cores_of_its_process(
    load_both: LoadBoth, monkeypatch: pytest.MonkeyPatch
) -> None:
    for name in ("TOKENIZERS_PARALLELISM", "RAYON_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {4, 5, 6}, raising=False)
    _allowed_cores.cache_clear()
    threads = load_both(BERT)[1]([TEXT, TEXT])[0]._batch.threads
    _allowed_cores.cache_clear()
    assert threads == 3


def test_a_class_with_no_backend_has_a_reason(load_both: LoadBoth) -> None:
    class Wrapper:
        is_fast = True  # vLLM's says so of any tokenizer that does not say otherwise.

    load_both(BERT)
    assert tokload.fallback_reason(Wrapper()) == "Wrapper does not use tokenizers"


def test_unpatching_leaves_the_classes_as_they_were(load_both: LoadBoth) -> None:
    classes = [
        *(tokenizers.Tokenizer, tokenizers.Encoding, transformers.PreTrainedTokenizerFast),
        *(models.Model, normalizers.Normalizer, normalizers.Sequence, processors.PostProcessor),
    ]
    before = [dict(vars(each)) for each in classes]
    plain, patched = load_both("pipelines/gpt2")
    assert tokload.patch_transformers()
    earlier = patched(TEXT)
    assert ran_on_tokload(earlier) and not ran_on_tokload(plain(TEXT))
    assert tokload.fallback_reason(patched) is None
    tokload.unpatch_transformers()
    assert [dict(vars(each)) for each in classes] == before
    assert not ran_on_tokload(patched(TEXT))
    assert tokload.fallback_reason(patched) == "transformers is not patched"
    assert everything_in(earlier) == everything_in(plain(TEXT))


@pytest.mark.parametrize(
    "release", ["tokenizers 0.21.4", "tokenizers 0.24.0", "tokenizers 1.0.1", "transformers 6.0.0"]
)
def test_an_unknown_release_is_left_alone(monkeypatch: pytest.MonkeyPatch, release: str) -> None:
    package, version = release.split()
    monkeypatch.setattr(sys.modules[package], "__version__", version)
    before = dict(vars(tokenizers.Tokenizer))
    with pytest.warns(RuntimeWarning, match=release):
        assert not tokload.patch_transformers()
    assert vars(tokenizers.Tokenizer) == before


@pytest.mark.parametrize("asked", ["0", "1"])
def test_the_plugin_patches_only_if_asked(
    load_both: LoadBoth, monkeypatch: pytest.MonkeyPatch, asked: str
) -> None:
    plain = load_both(BERT)[0]
    tokload.unpatch_transformers()
    monkeypatch.setenv("TOKLOAD_PATCH_TRANSFORMERS", asked)
    patch_if_asked()
    assert ran_on_tokload(copy.deepcopy(plain)(TEXT)) == (asked == "1")
