"""Writes tests/fixtures/families: a few tiny vocabulary files, and for each tokenizer class of
transformers the answers for a folder made of them. Only answers on which transformers 4 and 5
agree are kept, or those of 5 for a class that 4 lacks.

Run it under transformers 5, and give it a Python that has 4.57."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece
import transformers
from tokenizers import normalizers, pre_tokenizers
from training import CORPUS, ROOT, compact, save_rows, train
from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING_NAMES
from transformers.models.whisper.tokenization_whisper import LANGUAGES

FOLDER = ROOT / "tests/fixtures/families"
LINES = [line.strip() for line in CORPUS if line.isascii()]
TEXTS = ["the train left the harbour", "It's nine, (or ten)!", " Caf\xe9  QUIZ\nbell \u6e2f "]
FAIRSEQ = ["<s>", "<pad>", "</s>", "<unk>"]
BERT = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
END = "<|endoftext|>"

BPE = {"vocab.json": "bytes.json", "merges.txt": "bytes.merges"}
WORD_ENDS = {"vocab.json": "ends.json", "merges.txt": "ends.merges"}
CODES = {"vocab.txt": "codes.counts", "bpe.codes": "ends.codes"}
CODES_AS_JSON = {"vocab.json": "codes.json", "merges.txt": "ends.merges"}
WHISPER = BPE | {"vocab.json": "whisper.json"}
FAIRSEQ_MODEL = {"sentencepiece.bpe.model": "unigram.model"}
NUMBERED = FAIRSEQ_MODEL | {"vocab.json": "numbers.json"}
MARIAN = {"source.spm": "unigram.model", "target.spm": "target.model", "vocab.json": "numbers.json"}
TARGET = {"target": True}
TUNED = {"added_tokens.json": "tuned.json"}
TUNED_DEBERTA = {"spm.model": "albert.model", "added_tokens.json": "next.json"}
TUNED_TEXTS = ["the QuiZ train", "QuiZ quiz<mask>QuiZ"]

# The classes, their files, their config, and the choices of a call to try.
ROWS: list[tuple[str, dict[str, str], dict[str, Any], list[dict[str, Any]]]] = [
    (
        "Bert ConvBert DistilBert DPRQuestionEncoder Electra Funnel Lxmert MPNet Splinter",
        {"vocab.txt": "pieces.txt"},
        {"do_lower_case": True},
        [],
    ),
    ("Bert BertJapanese", {"vocab.txt": "pieces.txt"}, {"do_lower_case": False}, []),
    ("BertJapanese", {"vocab.txt": "pieces.txt"}, {"subword_tokenizer_type": "character"}, []),
    ("ProphetNet", {"prophetnet.tokenizer": "pieces.txt"}, {"do_lower_case": True}, []),
    ("GPT2 CodeGen Roberta Bart LED Longformer Mvp Deberta Qwen2", BPE, {}, []),
    ("Roberta GPT2 Blenderbot", BPE, {"add_prefix_space": True}, []),
    ("GPT2", BPE, {"add_bos_token": True, "split_special_tokens": True}, []),
    (
        "Whisper",
        WHISPER,
        {"task": "transcribe"},
        [{"language": "fr"}, {"language": "German", "task": "translate", "timestamps": True}],
    ),
    ("Llama CodeLlama", {"tokenizer.model": "llama.model"}, {"add_bos_token": True}, []),
    ("Llama", {"tokenizer.model": "llama.model"}, {"add_bos_token": True, "legacy": False}, []),
    ("Reformer GPTSw3", {"spiece.model": "bpe.model"}, {}, []),
    ("Albert FNet", {"spiece.model": "albert.model"}, {}, []),
    (
        "Albert",
        {"spiece.model": "albert.model"},
        {"do_lower_case": False, "keep_accents": True},
        [],
    ),
    ("RemBert", {"sentencepiece.model": "albert.model"}, {}, []),
    ("BigBird", {"spiece.model": "albert.model"}, {}, []),
    ("XLNet BertGeneration", {"spiece.model": "unigram.model"}, {}, []),
    ("T5 Siglip Pegasus VideoPrism", {"spiece.model": "t5.model"}, {}, []),
    ("SpeechT5", {"spm_char.model": "characters.model"}, {}, []),
    ("XLMRoberta Camembert XGLM", FAIRSEQ_MODEL, {}, []),
    (
        "MBart MBart50",
        FAIRSEQ_MODEL,
        {"src_lang": "de_DE", "tgt_lang": "ro_RO"},
        [{"language": "fr_XX"}, TARGET, TARGET | {"language": "it_IT"}],
    ),
    (
        "Nllb",
        {"sentencepiece.bpe.model": "bpe.model"},
        {"additional_special_tokens": ["eng_Latn", "fra_Latn", "xyz_Latn"]},
        [{"language": "xyz_Latn"}, TARGET | {"language": "fra_Latn"}],
    ),
    ("PLBart", FAIRSEQ_MODEL, {}, [{"language": "java"}, TARGET | {"language": "python"}]),
    ("PLBart", FAIRSEQ_MODEL, {"language_codes": "multi"}, [{"language": "go"}]),
    ("M2M100", NUMBERED, {"tgt_lang": "zu"}, [{"language": "fr"}, TARGET]),
    ("M2M100", NUMBERED, {"language_codes": "wmt21", "src_lang": "de"}, []),
    ("Speech2Text", NUMBERED, {}, []),
    ("Marian", MARIAN, {}, [TARGET]),
    ("Marian", MARIAN | {"target_vocab.json": "target.json"}, {"separate_vocabs": True}, [TARGET]),
    ("Bartpho", FAIRSEQ_MODEL | {"dict.txt": "pieces.counts"}, {}, []),
    ("OpenAIGPT Herbert", WORD_ENDS, {}, []),
    ("Phobert Bertweet", CODES, {}, []),
    ("CTRL BlenderbotSmall", CODES_AS_JSON, {}, []),
    ("Wav2Vec2CTC Mgpstr", {"vocab.json": "letters.json"}, {}, []),
    ("Wav2Vec2CTC", {"vocab.json": "capitals.json"}, {"do_lower_case": True}, []),
    ("Wav2Vec2CTC", {"vocab.json": "tongues.json"}, {"target_lang": "b"}, []),
    ("Vits", {"vocab.json": "letters.json"}, {"phonemize": False, "pad_token": "t"}, []),
    ("Vits", {"vocab.json": "letters.json"}, {"phonemize": False, "add_blank": False}, []),
    ("Esm", {"vocab.txt": "residues.txt"}, {}, []),
    ("ByT5 Perceiver Dia Canine", {}, {}, []),
    # What fine-tunes leave: added tokens, and settings that the class ignores or cannot meet.
    ("XLMRoberta", FAIRSEQ_MODEL | TUNED, {}, []),
    ("DebertaV2", TUNED_DEBERTA, {"unk_token": "<unk>", "pad_token": "<pad>"}, []),
    ("DebertaV2", TUNED_DEBERTA, {"unk_token": "<unk>", "do_lower_case": True}, []),
    ("Esm", {"vocab.txt": "residues.txt", "added_tokens.json": "residues.json"}, {}, []),
    (
        "DebertaV2",
        {"spm.model": "albert.model"},
        {"unk_token": "<unk>", "add_prefix_space": False},
        [],
    ),
    ("MBart", FAIRSEQ_MODEL, {"tgt_lang": "fr"}, [TARGET]),
    ("Nllb", {"sentencepiece.bpe.model": "bpe.model"}, {"src_lang": "en"}, []),
    ("Marian", MARIAN, {"tgt_lang": "de"}, [TARGET]),
    (
        "ProphetNet",
        {"prophetnet.tokenizer": "pieces.txt"},
        {"do_lower_case": True, "cls_token": "[CLS]"},
        [],
    ),
]
TRANSCRIPTS = [
    ["<|startoftranscript|>", "<|0.00|>", "a", "<|0.04|>", END],
    ["<|startofprev|>", "b", "<|startoftranscript|>", "<|notimestamps|>", "a"],
]


def write_lines(name: str, lines: list[str]) -> None:
    (FOLDER / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def numbered(tokens: list[str]) -> dict[str, int]:
    return {token: at for at, token in enumerate(dict.fromkeys(tokens))}


def write_json(name: str, content: Any) -> None:
    write_lines(name, [compact(content)])


def write_model(name: str, lines: list[str] = LINES, **options: Any) -> list[str]:
    """Returns its ordinary pieces."""
    model = io.BytesIO()
    usual = {"vocab_size": 120, "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        # transformers needs some rule, and the usual ones take 230 KB.
        Path("rules.tsv").write_text(
            "FF21\t41\n" if options.get("byte_fallback") else "A\t20\n2581\t20\n", encoding="ascii"
        )
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            normalization_rule_tsv="rules.tsv",
            **usual | options,
        )
    (FOLDER / name).write_bytes(model.getvalue())
    trained = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [trained.id_to_piece(at) for at in range(3, len(trained))]


def write_piece_files() -> None:
    source = write_model("unigram.model")
    target = write_model("target.model", [line.upper() for line in LINES])
    write_model("bpe.model", model_type="bpe")
    write_model("characters.model", model_type="char")
    write_model("t5.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    controls = "[CLS],[SEP],[MASK]"
    write_model("albert.model", pad_id=0, unk_id=1, bos_id=-1, eos_id=-1, control_symbols=controls)
    llama: dict[str, Any] = {
        "byte_fallback": True,
        "remove_extra_whitespaces": False,
        "vocab_size": 370,
    }
    write_model("llama.model", model_type="bpe", **llama)
    # Every seventh piece has no id, and one character has an id and is no piece.
    listed = sorted({*source, *target, "\xe9", ">>fra<<"} - {*source[::7]})
    write_json("numbers.json", numbered(FAIRSEQ + listed))
    write_json("target.json", numbered(FAIRSEQ + sorted(target)))
    write_lines("pieces.counts", [f"{piece} 1" for piece in listed])


def trained_model(*arguments: Any, **options: Any) -> tuple[list[str], list[str]]:
    """Its tokens, and its merges as lines."""
    model = json.loads(train(*arguments, **options).to_str())["model"]
    return list(model["vocab"]), [" ".join(merge) for merge in model.get("merges", [])]


def write_word_files() -> None:
    words = pre_tokenizers.BertPreTokenizer()
    tokens, _ = trained_model("WordPiece", 190, normalizers.BertNormalizer(lowercase=False), words)
    extras = ["<cls>", "<sep>", "<mask>", "[QUESTION]", "[X_SEP]"]
    write_lines("pieces.txt", list(numbered(FAIRSEQ + BERT + extras + tokens)))

    tokens, merges = trained_model("BPE", 190, None, words, end_of_word_suffix="</w>")
    write_json("ends.json", numbered([*FAIRSEQ, "<mask>", *tokens]))
    write_lines("ends.merges", ["#version: 0.2", *merges])
    write_lines("ends.codes", [f"{merge} 1" for merge in merges])
    spelled = [token[:-4] if token.endswith("</w>") else f"{token}@@" for token in tokens[1:]]
    del spelled[::7]
    write_lines("codes.counts", [f"{token} 1" for token in spelled])
    small_bot = ["__null__", "__start__", "__end__", "__unk__"]
    write_json("codes.json", numbered([*small_bot, "<unk>", *spelled]))

    bytes_only = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokens, merges = trained_model("ByteLevel", 300, None, bytes_only)
    write_json("bytes.json", numbered([*FAIRSEQ, *BERT, *tokens, END, "<mask>"]))
    write_lines("bytes.merges", ["#version: 0.2", *merges])
    write_json("whisper.json", numbered([*tokens, END]))


def write_letter_files() -> None:
    letters = [*"tabcdefghijklmnopqrsuvwxy'", " ", "|", *FAIRSEQ, "[GO]", "[s]"]
    capitals = [letter.upper() if len(letter) == 1 else letter for letter in letters]
    write_json("letters.json", numbered(letters))
    write_json("capitals.json", numbered(capitals))
    write_json("tongues.json", {"a": numbered(letters), "b": numbered(letters[::-1])})
    write_lines("residues.txt", ["<cls>", "<pad>", "<eos>", "<unk>", *"CIQUZ.", "<mask>"])


def write_added_tokens() -> None:
    def pieces(name: str) -> int:
        return len(sentencepiece.SentencePieceProcessor(model_file=str(FOLDER / name)))

    write_json("tuned.json", {"QuiZ": pieces("unigram.model") + 2})  # After <pad> and <mask>.
    write_json("next.json", {"QuiZ": pieces("albert.model")})
    write_json("residues.json", {"QuiZ": len((FOLDER / "residues.txt").read_bytes().split())})


def whisper_tokens() -> dict[str, Any]:
    names = ["startoftranscript", *LANGUAGES, "translate", "transcribe", "startofprev"]
    special = [f"<|{name}|>" for name in [*names, "notimestamps"]]
    first = len(json.loads((FOLDER / "whisper.json").read_bytes()))
    added = [*special, "<|0.00|>", "<|0.02|>", "<|0.04|>"]
    listed = {first + at: {"content": t, "special": t in special} for at, t in enumerate(added)}
    return {"additional_special_tokens": special, "added_tokens_decoder": listed}


def ask(python: str, jobs: list[dict[str, Any]]) -> Any:
    script = Path(__file__).with_name("family_answers.py")
    done = subprocess.run(
        [python, script], input=json.dumps(jobs), text=True, stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout)


def record_answers(python4: str, scratch: Path) -> None:
    rows: list[dict[str, Any]] = []
    jobs = []
    for names, files, settings, choices in ROWS:
        for name in names.split():
            config = {"tokenizer_class": f"{name}Tokenizer"} | settings
            config |= whisper_tokens() if name == "Whisper" else {}
            folder = scratch / f"{len(rows)}-{name}"
            folder.mkdir()
            (folder / "tokenizer_config.json").write_text(json.dumps(config))
            for file, source in files.items():
                shutil.copy(FOLDER / source, folder / file)
            rows.append({"config": config, "files": files})
            texts = [*TEXTS, "a</s>b", *([">>fra<< the train"] if name == "Marian" else [])]
            texts += TUNED_TEXTS if "added_tokens.json" in files else []
            transcripts = TRANSCRIPTS if name == "Whisper" else []
            jobs.append(
                {"folder": str(folder), "texts": texts, "choices": choices}
                | {"transcripts": transcripts}
            )
    for row, old, new in zip(rows, ask(python4, jobs), ask(sys.executable, jobs), strict=True):
        row["answers"] = [
            json.loads(question) | {"is": value}
            for question, value in new.items()
            if value is not None and (not old or old.get(question) == value)
        ]
        if row["config"]["tokenizer_class"] == "DiaTokenizer":  # It decodes UTF-8 as Latin-1.
            row["answers"] = [answer for answer in row["answers"] if "decode" not in answer]
        if not any("encode" in answer for answer in row["answers"]):
            print(f"no ids are agreed for {row['config']}"[:150], file=sys.stderr)
    save_rows(rows, FOLDER / "answers.json")


def record_classes() -> None:
    """Each class, with the model types for which AutoTokenizer takes it."""
    generic = {"Auto", "Basic", "Character", "Mecab", "PreTrained", "Wordpiece"}
    matches = (re.fullmatch(r"(\w+)Tokenizer(?:Fast)?", name) for name in dir(transformers))
    types: dict[str, list[str]] = {match[1]: [] for match in matches if match}
    for model_type, name in TOKENIZER_MAPPING_NAMES.items():
        if match := re.fullmatch(r"(\w+)Tokenizer(?:Fast)?", name or ""):
            types.setdefault(match[1], []).append(model_type)
    rows = [{"class": name, "types": types[name]} for name in sorted(types.keys() - generic)]
    save_rows(rows, FOLDER / "classes.json")


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    write_piece_files()
    write_word_files()
    write_letter_files()
    write_added_tokens()
    record_classes()
    with tempfile.TemporaryDirectory() as scratch:
        record_answers(sys.argv[1], Path(scratch))


if __name__ == "__main__":
    main()
