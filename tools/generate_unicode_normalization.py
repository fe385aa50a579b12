#!/usr/bin/env python3
"""Writes unicode/normalization_data.hpp from what the reference's normalizers do.

They mix versions of Unicode, so no one release of the character database gives their answers.
"""

import json
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import normalizers
from unicode_tables import CODE_LIMIT, all_chars, array, later_ids, require_reference, write_header

SEPARATOR = "\U0010ffff"  # A noncharacter, which no normalizer touches.
CHARS = all_chars().replace(SEPARATOR, "")
HANGUL = {chr(code) for code in range(0xAC00, 0xD7A4)}  # Composed and decomposed by arithmetic.
ACUTE, JOINER, PICTOGRAPH, CONSONANT, LINKER = "\u0301", "\u200d", "\xa9", "\u0915", "\u094d"
JAMO_L, JAMO_V, JAMO_T, NUMBER_SIGN = "\u1100", "\u1161", "\u11a8", "\u0600"

Normalize = Callable[[str], str]
Run = Callable[[normalizers.Normalizer], Normalize]


@dataclass
class Edition:
    """What one release of the reference does."""

    flags: dict[str, Iterable[str]]
    ranks: dict[str, int]
    graphemes: dict[str, str]
    mappings: dict[str, dict[str, str]]
    compositions: set[int]


def run_earlier(normalizer: normalizers.Normalizer) -> Normalize:
    normalize: Normalize = normalizer.normalize_str
    return normalize


def run_later(normalizer: normalizers.Normalizer) -> Normalize:
    """That release shows a normalized text only as tokens, so each byte is made one."""
    vocab = {f"<0x{byte:02X}>": byte for byte in range(256)}
    tokenizer = {
        "normalizer": json.loads(normalizer.__getstate__()),
        "model": {"type": "BPE", "vocab": vocab, "merges": [], "byte_fallback": True},
    }
    return lambda text: later_ids(tokenizer, text).decode()


def each(normalize: Normalize, texts: Iterable[str], separator: str = SEPARATOR) -> list[str]:
    """Normalizes many texts in one call."""
    return normalize(separator.join(texts)).split(separator)


def changes(normalize: Normalize) -> dict[str, str]:
    """The characters that `normalize` changes when each stands alone, with their results."""
    results = zip(CHARS, each(normalize, CHARS), strict=True)
    return {char: result for char, result in results if result != char}


def combining_ranks(nfd: Normalize, canonical: Mapping[str, str]) -> dict[str, int]:
    """Numbers the combining classes from 1, in the order into which NFD sorts them."""
    whole = [char for char in CHARS if char not in canonical]
    probes = [f"\u0345{char}\u0334" for char in whole]  # The last class, and the first.
    results = zip(whole, probes, each(nfd, probes), strict=True)
    marks = nfd("".join(char for char, probe, result in results if result != probe))
    ranks = {marks[0]: 1}
    swapped = [mark + before for before, mark in pairwise(marks)]
    for (mark, before), result in zip(map(list, swapped), each(nfd, swapped), strict=True):
        ranks[mark] = ranks[before] + (result != mark + before)
    return ranks


def grapheme_classes(run: Run) -> dict[str, str]:
    """Precompiled replaces a grapheme under 6 bytes whole, and a longer one by characters.

    With a rule for every first byte, the length of its output so tells where graphemes break.
    """
    units = [0] * 1024
    units[0] = 256 << 10
    for byte in range(1, 256):
        units[256 ^ byte] = (256 ^ byte ^ (512 + byte)) << 10 | 1 << 8 | byte
        units[512 + byte] = 1 << 31 | (2 if byte == ord("\n") else 0)
    charsmap = struct.pack("<1025I", 4 * len(units), *units) + b"x\0\n\0"
    normalize = run(normalizers.Precompiled(charsmap))

    def probe(chars: Iterable[str], before: str, after: str, length: int) -> set[str]:
        tried = [char for char in chars if char not in "\0\r\n"]
        results = each(normalize, (before + char + after for char in tried), "\n")
        return {char for char, result in zip(tried, results, strict=True) if len(result) == length}

    # Planes 2 to 13 hold only ideographs, and 15 and 16 only private characters.
    chars = [char for char in CHARS if ord(char) >> 16 in (0, 1, 14)]
    joining = probe(chars, "a", "", 1)
    extending = probe(joining, PICTOGRAPH, JOINER + PICTOGRAPH + ACUTE, 5)
    controls = probe(chars, "", ACUTE * 2, 2) | set("\0\r\n")
    prepended = probe(chars, "", "a", 1)
    rest = set(chars) - joining - controls - prepended
    after_l = probe(rest, NUMBER_SIGN + JAMO_L, "", 3)
    after_v = probe(rest, NUMBER_SIGN + JAMO_V, "", 3)
    jamo = after_l | after_v
    before_v = probe(jamo, "", JAMO_V + ACUTE, 3)
    before_t = probe(jamo, "", JAMO_T + ACUTE, 3)
    classes = {  # Later entries overrule earlier ones.
        "Control": controls,
        "Prepend": prepended,
        "SpacingMark": joining,
        "NonJoiner": extending,
        "Extend": probe(extending, CONSONANT + LINKER, CONSONANT + ACUTE, 5),
        "Linker": probe(joining, CONSONANT, CONSONANT + ACUTE, 4),
        "Joiner": {JOINER},
        "Consonant": probe(rest, "", LINKER + CONSONANT + ACUTE, 4),
        "Pictograph": probe(rest, PICTOGRAPH + JOINER, "", 3),
        "L": before_v - before_t,
        "Lv": before_v & before_t,
        "Lvt": before_t - before_v,
        "V": after_v & after_l,
        "T": after_v - after_l,
    }
    return {char: name for name, members in classes.items() for char in members}


def code_table(comment: str, element: str, name: str, values: Mapping[str, int], shift: int) -> str:
    """A CodeTable in which absent characters have the value 0."""
    size = 1 << shift
    flat = [0] * CODE_LIMIT
    for char, value in values.items():
        flat[ord(char)] = value
    blocks: dict[tuple[int, ...], int] = {}
    starts = range(0, ord(max(values)) + 1, size)
    index = [blocks.setdefault(tuple(flat[at : at + size]), len(blocks)) for at in starts]
    cells = (str(value) for block in blocks for value in block)
    return (
        array(comment, "std::uint8_t", f"{name}Index", map(str, index))
        + array(f"The blocks of {name}.", element, f"{name}Blocks", cells)
        + f"inline constexpr CodeTable<{element}, {shift}> {name}{{{name}Index, {name}Blocks}};\n"
    )


def mapping_tables(mappings: Mapping[str, Mapping[str, str]]) -> list[str]:
    pool = bytearray(1)
    places: dict[str, int] = {}
    tables = []
    for name, mapping in mappings.items():
        for text in mapping.values():
            if places.setdefault(text, len(pool)) == len(pool):
                pool += bytes([len(text.encode())]) + text.encode()
        values = {char: places[text] for char, text in mapping.items()}
        tables.append(code_table("Places in kMappings, or 0.", "std::uint16_t", name, values, 6))
    comment = "Strings of UTF-8, each led by its size."
    return [array(comment, "std::uint8_t", "kMappings", map(str, pool)), *tables]


def traits_tables(editions: Sequence[Edition]) -> list[str]:
    names_of: list[dict[str, str]] = [{} for _ in editions]
    by_lead: list[dict[str, None]] = [{} for _ in range(64)]
    for names, edition in zip(names_of, editions, strict=True):
        for name, chars in edition.flags.items():
            for char in chars:
                names[char] = f"{names[char]}|{name}" if char in names else name
                if not char.isascii():
                    by_lead[char.encode()[0] - 0xC0][name] = None

    graphemes = editions[0].graphemes
    assert all(edition.graphemes == graphemes for edition in editions)

    def kind(char: str) -> tuple[str, ...]:
        grapheme = graphemes.get(char, "Other")
        return tuple(
            f"{{{names.get(char, 0)},{edition.ranks.get(char, 0)},Grapheme::{grapheme}}}"
            for names, edition in zip(names_of, editions, strict=True)
        )

    kinds = {kind(""): 0}
    chars = sorted(set(graphemes).union(*names_of))
    kind_of = {char: kinds.setdefault(kind(char), len(kinds)) for char in chars}
    traits = (each for column in zip(*kinds, strict=True) for each in column)
    ranks = max(max(edition.ranks.values()) for edition in editions) + 1
    unions = (" | ".join(names) or "0" for names in by_lead)
    return [
        f"inline constexpr std::size_t kRanks = {ranks}, kKinds = {len(kinds)};\n",
        array("For each Edition, those of every kind of character.", "Traits", "kTraits", traits),
        code_table("The kind of each character.", "std::uint8_t", "kKindOf", kind_of, 7),
        array("The flags that occur under each lead byte from C0.", "Flags", "kLeadFlags", unions),
    ]


def probe_edition(run: Run) -> Edition:
    def changed_by(normalizer: normalizers.Normalizer) -> dict[str, str]:
        return changes(run(normalizer))

    def changed_by_bert(step: str) -> dict[str, str]:
        steps = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
        return changed_by(normalizers.BertNormalizer(**{name: name == step for name in steps}))

    canonical, compatible = changed_by(normalizers.NFD()), changed_by(normalizers.NFKD())
    not_nfc, not_nfkc = changed_by(normalizers.NFC()), changed_by(normalizers.NFKC())
    lowercase, cleaned = changed_by(normalizers.Lowercase()), changed_by_bert("clean_text")
    unaccented = changed_by_bert("strip_accents")
    ranks = combining_ranks(run(normalizers.NFD()), canonical)
    graphemes = grapheme_classes(run)

    composites = [char for char in canonical if char not in not_nfc]
    firsts = each(run(normalizers.NFC()), (canonical[char][:-1] for char in composites))
    pairs = {
        (first, canonical[char][-1]): char for first, char in zip(firsts, composites, strict=True)
    }
    seconds = {second for _, second in pairs}
    attaching = seconds | ranks.keys()
    kept_marks = {mark for mark in ranks if mark not in unaccented}
    joining = {"Prepend", "SpacingMark", "NonJoiner", "Extend", "Linker", "Joiner"}
    flags: dict[str, Iterable[str]] = {
        "kCombines": ranks,
        "kComposes": seconds | {char for char in composites if canonical[char][0] in seconds},
        "kAttaches": [c for c in CHARS if compatible.get(c, c)[0] in attaching],
        "kNotNfd": canonical,
        "kNotNfkd": compatible,
        "kNotNfc": not_nfc,
        "kNotNfkc": not_nfkc,
        "kHasLowercase": lowercase,
        "kMark": changed_by(normalizers.StripAccents()),
        "kBertControl": [char for char, result in cleaned.items() if not result],
        "kBertSpace": [char for char, result in cleaned.items() if result],
        "kBertChinese": changed_by_bert("handle_chinese_chars"),
        "kBertAccent": [char for char, result in unaccented.items() if not result],
        "kBertKeepsMark": [c for c in CHARS if not kept_marks.isdisjoint(canonical.get(c, c))],
        "kJoinsGrapheme": [char for char, name in graphemes.items() if name in joining],
    }
    mappings = {
        "kCanonical": {c: parts for c, parts in canonical.items() if c not in HANGUL},
        "kCompatible": {c: parts for c, parts in compatible.items() if parts != canonical.get(c)},
        "kLowercase": lowercase,
    }
    compositions = {
        ord(first) << 42 | ord(second) << 21 | ord(char)
        for (first, second), char in pairs.items()
        if char not in HANGUL
    }
    return Edition(flags, ranks, graphemes, mappings, compositions)


def main() -> None:
    require_reference()
    earlier, later = probe_edition(run_earlier), probe_edition(run_later)
    # Unicode only ever adds to these, so the editions share them, and flags say which apply.
    assert earlier.compositions <= later.compositions
    assert all(
        old.items() <= later.mappings[name].items() for name, old in earlier.mappings.items()
    )
    comment = "First << 42 | second << 21 | composite, in order."
    parts = [
        *traits_tables([earlier, later]),
        *mapping_tables(later.mappings),
        array(comment, "std::uint64_t", "kCompositions", sorted(later.compositions)),
    ]
    includes = ["<cstdint>", '"tokload/detail/unicode/traits.hpp"']
    write_header("normalization_data.hpp", __file__, includes, parts)


if __name__ == "__main__":
    main()
