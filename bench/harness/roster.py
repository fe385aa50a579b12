"""The engines, and where each comes from."""

from dataclasses import dataclass

OURS = "tokload"
REFERENCE = "tokenizers-0.23"
MODEL_REFERENCE = "sentencepiece"


@dataclass(frozen=True)
class Entry:
    name: str
    adapter: str  # The Engine class, within this package.
    package: str = ""  # On PyPI.
    version: str = ""
    environment: str = "peers"
    format: str = "json"
    forks: bool = True  # Whether a forked copy of a loaded tokenizer works like a new one.
    loads_natively: bool = True
    often_leads: bool = False  # Then it runs every cell of encoding, however slowly it starts.
    reads_ranks: bool = False  # Whether it takes a model that is published as a rank file as that.


ENTRIES = (
    Entry(OURS, "ours.Tokload", forks=False, reads_ranks=True),
    Entry(REFERENCE, "peers.Tokenizers", "tokenizers", "==0.23.*"),
    Entry("tokenizers-1", "peers.Tokenizers1", "tokenizers", "==1.*", environment="tokenizers1"),
    Entry("gigatoken", "peers.Gigatoken", "gigatoken", often_leads=True, reads_ranks=True),
    Entry("fastokens", "peers.Fastokens", "fastokens", often_leads=True),
    # Loading starts a thread pool, which a fork leaves behind.
    Entry("snaptokens", "peers.Snaptokens", "snaptokens", forks=False),
    Entry("tokie", "peers.Tokie", "tokie"),
    Entry("iree", "peers.Iree", "iree-tokenizer"),
    Entry("kitoken", "peers.Kitoken", "kitoken"),
    Entry("nanotoken", "peers.Nanotoken", "nanotoken"),
    Entry("tiktoken", "peers.Tiktoken", "tiktoken", loads_natively=False),
    Entry(
        MODEL_REFERENCE, "peers.SentencePiece", "sentencepiece", "==0.2.3", format="sentencepiece"
    ),
    Entry("libllama", "libllama.Llama", format="gguf"),
)
TIMED = [entry.name for entry in ENTRIES]
ROSTER = {entry.name: entry for entry in ENTRIES}
