#!/usr/bin/env python3
"""Writes unicode/property_data.hpp by probing the reference, whose stages mix Unicode versions.

A set of characters is held here as an integer with a bit for each code point. Surrogates cannot be
probed and never occur in text; they are given the properties of U+E000, to keep ranges whole.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from regex import _regex_core
from tokenizers import Regex, normalizers, pre_tokenizers
from unicode_tables import (
    CODE_LIMIT,
    SURROGATES,
    all_chars,
    array,
    later_ids,
    require_reference,
    wrap,
    write_header,
)

EVERYTHING = all_chars()
CATEGORY_BITS = 5
POSIX = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit"
OTHER_NAMES = [*POSIX.split(), "any", "assigned", "newline", "posixpunct", "combiningmark"]
# Binary properties that are large, and only serve to define others.
LEFT_OUT = ("other", "changeswhen")


def bits(chars: Iterable[str]) -> int:
    digits = bytearray(b"0" * CODE_LIMIT)
    for char in chars:
        digits[ord(char)] = ord("1")
    digits[SURROGATES.start : SURROGATES.stop] = [digits[SURROGATES.stop]] * len(SURROGATES)
    return int(digits[::-1], 2)


def edges(members: int) -> list[int]:
    """The code points at which membership changes."""
    return [one.start() for one in re.finditer("1", f"{members ^ members << 1:b}"[::-1])]


def matching(pattern: str, text: str = EVERYTHING) -> str:
    """The characters of `text` that a pattern for one character matches."""
    kept: str = normalizers.Replace(Regex(f"(?:(?!{pattern})(?m:.))+"), "").normalize_str(text)
    return kept


def is_known(name: str) -> bool:
    try:
        Regex(rf"\p{{{name}}}")
    except Exception:  # The reference raises nothing more specific
        return False
    return True


def known_names(numbers: dict[str, int]) -> list[list[str]]:
    """The names that the reference accepts, in groups of synonyms."""
    groups = defaultdict(list)
    for name, number in numbers.items():
        if name.isalnum() and is_known(name):
            groups[number].append(name.lower())
    return [sorted(names, key=lambda name: (len(name), name)) for names in groups.values()]


def starts_piece(stage: pre_tokenizers.PreTokenizer, before: str, chars: str) -> set[str]:
    """Those of `chars` that `stage` separates from a preceding `before`."""
    pieces = stage.pre_tokenize_str("".join(before + char for char in chars))
    return {piece[0] for piece, (begin, _) in pieces if begin % 2 == 1}


def runs(classes: list[int]) -> list[int]:
    """Disjoint sets as runs: start << 8 | index, where gaps have the index len(classes)."""
    index_from = {0: len(classes)}
    index_from |= {end: len(classes) for members in classes for end in edges(members)[1::2]}
    index_from |= {start: at for at, members in enumerate(classes) for start in edges(members)[::2]}
    index_from[CODE_LIMIT] = 0xFF
    return [start << 8 | index for start, index in sorted(index_from.items())]


def run_lengths(starts: list[int]) -> list[int]:
    """The result of `runs` in 16 bits each: length << CATEGORY_BITS | index. Long runs are cut."""
    longest = (1 << 16 - CATEGORY_BITS) - 1
    return [
        min(longest, (following >> 8) - start) << CATEGORY_BITS | run & 0xFF
        for run, following in pairwise(starts)
        for start in range(run >> 8, following >> 8, longest)
    ]


def gaps(points: list[int]) -> list[int]:
    """The steps from 0 through `points`. A step too long for 16 bits meets other points twice."""
    steps: list[int] = []
    for before, point in pairwise([0, *points]):
        detours, rest = divmod(point - before, 0xFFFF + 1)
        steps += [0x8000, 0, 0x8000, 0] * detours + [rest]
    return steps


def script_groups() -> list[int]:
    """The sets that UnicodeScripts keeps together, without the characters that join any."""
    stage = pre_tokenizers.UnicodeScripts()
    particular = starts_piece(stage, "a", EVERYTHING) | starts_piece(stage, "1", EVERYTHING)
    pieces = [piece for piece, _ in stage.pre_tokenize_str("".join(sorted(particular)))]
    groups = []
    while pieces:
        others = starts_piece(stage, pieces[0][0], "".join(piece[0] for piece in pieces))
        groups.append(bits("".join(piece for piece in pieces if piece[0] not in others)))
        pieces = [piece for piece in pieces if piece[0] in others]
    return groups


def later_set(probe: str, count: int, pre_tokenizer: dict[str, Any] | None = None) -> int:
    """The characters with which the later reference makes `count` tokens of `probe`."""
    flags = dict.fromkeys(("lstrip", "rstrip", "normalized", "special"), False)
    tokenizer = {
        "added_tokens": [
            {"id": 1, "content": "<end>", "single_word": False, **flags},
            {"id": 2, "content": "<word>", "single_word": True, **flags},
        ],
        "pre_tokenizer": pre_tokenizer,
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    }
    text = "<end>".join(map(probe.format, EVERYTHING))
    results = zip(EVERYTHING, later_ids(tokenizer, text).split(b"\1"), strict=True)
    return bits(char for char, ids in results if len(ids) == count)


def stage_sets() -> dict[str, int]:
    """The classes of stages that do not use Oniguruma."""
    separated = starts_piece(pre_tokenizers.Whitespace(), "!", EVERYTHING)
    return {
        "kWordChars": bits(separated),
        "kNumeric": bits(starts_piece(pre_tokenizers.Digits(True), "a", EVERYTHING)),
        "kBertPunctuation": bits(starts_piece(pre_tokenizers.Punctuation(), "a", EVERYTHING)),
        "kLaterNumeric": later_set("a{}a", 3, {"type": "Digits", "individual_digits": True}),
        "kLaterPunctuation": later_set("a{}a", 3, {"type": "Punctuation"}),
        "kLaterTokenNeighbours": later_set("{}<word>", 1),
    }


def case_tables() -> list[str]:
    cased = matching(r"[\p{Changes_When_Casemapped}\p{Changes_When_Casefolded}]")
    spaced = " ".join(cased)
    orbit_of: dict[str, str] = {}
    for char in cased:
        if char not in orbit_of:
            orbit = matching(f"(?i:{char})", spaced)
            orbit_of |= dict.fromkeys(orbit, orbit)

    # Neighbours with equal steps share a row; upper and lower case often alternate.
    rows: list[list[int]] = []
    for char, orbit in sorted(orbit_of.items()):
        code, step = ord(char), ord(orbit[(orbit.index(char) + 1) % len(orbit)]) - ord(char)
        if step == 0:
            continue
        if len(orbit) == 2 and abs(step) == 1:
            step = 0
        if rows and rows[-1][1:] == [code - 1, step]:
            rows[-1][1] = code
        else:
            rows.append([code, code, step])

    expansions = []
    for char in cased:
        folded = char.casefold()
        if len(folded) > 1 and not normalizers.Replace(Regex(f"(?i){char}"), "").normalize_str(
            folded
        ):
            codes = ",".join(f"0x{ord(min(orbit_of.get(part, part))):X}" for part in folded)
            expansions.append(f"{{0x{ord(char):X},{{{codes}}}}}")
    return [
        "/// Adding `step` leads round the cases of a letter. 0 means that neighbours pair up.\n"
        "struct CaseSteps { char32_t first, last; std::int32_t step; };\n",
        array(
            "Sorted.", "CaseSteps", "kCaseSteps", (f"{{0x{a:X},0x{b:X},{c}}}" for a, b, c in rows)
        ),
        "/// `code` folds to two or three characters, each given as the lowest of its cases.\n"
        "struct LongFold { char16_t code, parts[3]; };\n",
        array("Sorted.", "LongFold", "kLongFolds", expansions),
    ]


class Encoder:
    """Describes a set by the general categories that nearly make it, and its differences."""

    def __init__(self, categories: list[int]) -> None:
        self.categories = categories
        self.differences: list[int] = []

    def encode(self, members: int) -> str:
        mask, rest = 0, members
        for at, category in enumerate(self.categories):
            if 2 * (category & members).bit_count() > category.bit_count():
                mask, rest = mask | 1 << at, rest ^ category
        if len(edges(members)) <= max(len(edges(rest)), 32):
            mask, rest = 0, members
        begin = len(self.differences)
        self.differences += gaps(edges(rest))
        return f"{{0x{mask:X},{begin},{len(self.differences)}}}"


def names(comment: str, name: str, groups: list[list[str]]) -> str:
    literals = wrap(f'"{",".join(group)};"' for group in groups)
    return f"/// {comment}\ninline constexpr std::string_view {name} =\n{literals};\n"


def main() -> None:
    require_reference()
    # The regex package supplies only names to try.
    listed = _regex_core.PROPERTIES
    binary = {name: number for name, (number, values) in listed.items() if "YES" in values}
    groups = known_names(listed["GC"][1])
    groups += [group for group in known_names(binary) if not group[-1].startswith(LEFT_OUT)]
    groups += [[name] for name in OTHER_NAMES]
    names_of: dict[int, list[str]] = defaultdict(list)
    seen: set[str] = set()
    for group in groups:
        if fresh := [name for name in group if name not in seen and is_known(name)]:
            names_of[bits(matching(rf"[\p{{{fresh[0]}}}]"))] += fresh
            seen.update(fresh)
    two_letters = {name.lower() for name in listed["GC"][1] if len(name) == 2} - {"lc"}
    categories = [members for members, group in names_of.items() if two_letters & set(group)]
    assert sum(categories) == (1 << CODE_LIMIT) - 1

    assigned = matching(r"[^\p{Cn}\p{Co}]")
    script_names = [group for group in known_names(listed["SC"][1]) if "unknown" not in group]
    scripts = [bits(matching(rf"\p{{{group[0]}}}", assigned)) for group in script_names]
    script_names.append(["zzzz", "unknown"])

    encoder = Encoder(categories)
    properties = [encoder.encode(members) for members in names_of]
    stages = [
        f"inline constexpr SetRecipe {name}{encoder.encode(members)};"
        for name, members in stage_sets().items()
    ]
    grouped = script_groups()
    runs_are = "Runs of code points, as first << 8 | "
    parts = [
        f"inline constexpr unsigned kCategoryBits = {CATEGORY_BITS};\n",
        array(
            "Runs of code points, as length << kCategoryBits | general category.",
            "std::uint16_t",
            "kCategoryRuns",
            run_lengths(runs(categories)),
        ),
        "/// The categories in a mask, with membership flipped at each of kFlips[begin, end).\n"
        "struct SetRecipe { std::uint32_t categories; std::uint16_t begin, end; };\n",
        array(
            "Code points, each as its distance from the one before. Two flips in one place cancel.",
            "std::uint16_t",
            "kFlips",
            encoder.differences,
        ),
        array("Oniguruma's properties.", "SetRecipe", "kProperties", properties),
        names("Synonyms for each of kProperties.", "kPropertyNames", list(names_of.values())),
        "\n".join(stages) + "\n",
        array(runs_are + "script.", "std::uint32_t", "kScriptRuns", runs(scripts)),
        names("Synonyms for each script.", "kScriptNames", script_names),
        array(runs_are + "group.", "std::uint32_t", "kScriptGroupRuns", runs(grouped)),
        "/// The group of characters that join any other.\n"
        f"inline constexpr std::uint8_t kAnyScript = {len(grouped)};\n",
        *case_tables(),
    ]
    write_header(
        "property_data.hpp",
        __file__,
        ["<cstdint>", "<string_view>", '"tokload/api/config.hpp"'],
        parts,
    )


if __name__ == "__main__":
    main()
