"""The plain values that calls take and give."""

from typing import Any, Literal, NamedTuple


class Segment(NamedTuple):
    """A part of a text. Unless it is trusted, it cannot become a special token or other markup."""

    text: str | bytes
    trusted: bool = False


class Token(NamedTuple):
    """One id of the vocabulary. Its kind is "hole" if no token has the id."""

    spelling: str  # As the vocabulary writes it, such as "##ing" or "<0x0A>".
    bytes: bytes  # What it adds in the middle of a text; maybe part of a character.
    kind: Literal["hole", "normal", "unknown", "control", "user_defined", "unused", "byte"]
    score: float


class Chunk(NamedTuple):
    """A slice of a document."""

    text: str
    begin: int
    end: int
    token_count: int  # Of the text when it is encoded alone, framing included.


class Finding(NamedTuple):
    """Something that is wrong with a source, or worth knowing."""

    severity: Literal["problem", "remark"]
    id: str  # A stable name, such as "merges-missing".
    file: str
    what: str
    consequence: str
    remedy: str


class AddedToken(NamedTuple):
    """A token that is matched in the text before the model runs."""

    content: str
    id: int
    special: bool
    normalized: bool
    single_word: bool
    lstrip: bool
    rstrip: bool


class Info(NamedTuple):
    """What was loaded, and why it was read that way."""

    format: str
    model: Literal["BPE", "Unigram", "WordPiece", "WordLevel", "SPM"]
    spelling: Literal["raw", "byte-level", "byte-fallback"]
    files: tuple[str, ...]  # The one that defines the pipeline, then the others read.
    family: str | None

    vocab_size: int  # The highest id + 1.
    model_vocab_size: int  # The rows that the model declares, or else vocab_size.
    longest_token: int  # In bytes of its spelling.
    max_length: int | None  # The most ids that the model takes.
    sentence_max_length: int | None  # That to which sentence-transformers cuts.

    bos_id: int | None
    eos_id: int | None
    eot_id: int | None
    unk_id: int | None
    sep_id: int | None
    pad_id: int | None
    cls_id: int | None
    mask_id: int | None
    newline_id: int | None
    fim_prefix_id: int | None
    fim_suffix_id: int | None
    fim_middle_id: int | None
    fim_pad_id: int | None
    fim_repo_id: int | None
    fim_separator_id: int | None
    named_tokens: dict[str, int]
    languages: dict[str, int]  # The values of the option `language`, and the token of each.
    tasks: dict[str, int]
    stop_ids: tuple[int, ...]
    added_tokens: tuple[AddedToken, ...]

    prefix_ids: tuple[int, ...]  # What add_special puts before one text.
    suffix_ids: tuple[int, ...]
    pair_special_count: int  # How many ids it adds to a pair.
    adds_bos: bool
    adds_eos: bool
    adds_sep: bool
    adds_prefix_space: bool
    clean_up_spaces: bool  # The config asks for that option of decode.
    splits_special: bool  # The config asks that special tokens in a text be read as text.
    padding_side: Literal["left", "right"]
    truncation_side: Literal["left", "right"]
    # What the file stores, as keywords for encode_full. They apply only when passed to it.
    truncation: dict[str, Any]
    padding: dict[str, Any]

    chat_templates: dict[str, str]
    origins: dict[str, str]  # Where the facts come from that are not those of the first file.
    notes: tuple[str, ...]  # What was inferred or passed over, and on what evidence.

    def __repr__(self) -> str:
        """Leaves out what is absent, and only counts the added tokens and names the templates."""
        facts = {name: repr(fact) for name, fact in self._asdict().items() if fact or fact == 0}
        facts["added_tokens"] = f"<{len(self.added_tokens)}>"
        facts["chat_templates"] = f"<{', '.join(self.chat_templates)}>"
        return "Info(\n" + "".join(f"    {name}={fact},\n" for name, fact in facts.items()) + ")"
