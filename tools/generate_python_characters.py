#!/usr/bin/env python3
"""Writes unicode/python_data.hpp from Python's own str, whose methods chat templates call."""

import sys
import unicodedata
from collections.abc import Callable, Iterator

from unicode_tables import CODE_LIMIT, all_chars, array, write_header

UNICODE_VERSION = "14.0.0"  # That of Python 3.11.
CLASSES = (
    str.isprintable,
    str.isalpha,
    str.isdigit,
    str.isalnum,
    str.isupper,
    str.islower,
    str.isdecimal,
    str.isnumeric,
)


def class_runs() -> Iterator[int]:
    before = None
    for code in range(CODE_LIMIT):
        bits = sum(test(chr(code)) << bit for bit, test in enumerate(CLASSES))
        if bits != before:
            yield code << 8 | bits
        before = bits


def case_runs(change: Callable[[str], str], otherwise: Callable[[str], str]) -> list[str]:
    """Runs of the characters that `change` treats differently from `otherwise`."""
    runs: list[tuple[list[int], list[int]]] = []
    for char in all_chars():
        if change(char) == otherwise(char):
            continue
        code, image = ord(char), [ord(part) for part in change(char)]
        if runs:
            codes, (first, *rest) = runs[-1]
            steps = (1, 2) if len(codes) == 1 else (codes[1] - codes[0],)
            if code - codes[-1] in steps and image == [first + code - codes[0], *rest]:
                codes.append(code)
                continue
        runs.append(([code], image))
    return [spell_run(codes, image) for codes, image in runs]


def spell_run(codes: list[int], image: list[int]) -> str:
    step = codes[1] - codes[0] if len(codes) > 1 else 1
    return f"{{{codes[0]},{codes[-1]},{step},{{{','.join(map(str, image))}}}}}"


def main() -> None:
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"needs Unicode {UNICODE_VERSION}, found {unicodedata.unidata_version}")
    classes = (
        "Runs, as first << 8 | bits for printable, alpha, digit, alnum, upper, lower,\n"
        "/// decimal and numeric."
    )
    parts = [
        array(classes, "std::uint32_t", "kPythonClassRuns", class_runs()),
        "/// `first` becomes `image`, which ends at a zero. So does each `step`th code up to\n"
        "/// `last`, with its distance from `first` added to image[0].\n"
        "struct PythonCaseRun { char32_t first, last, step, image[3]; };\n",
        array("str.lower.", "PythonCaseRun", "kPythonLower", case_runs(str.lower, str)),
        array("str.upper.", "PythonCaseRun", "kPythonUpper", case_runs(str.upper, str)),
        array(
            "str.title, where it is not str.upper.",
            "PythonCaseRun",
            "kPythonTitle",
            case_runs(str.title, str.upper),
        ),
        array(
            "str.casefold, where it is not str.lower.",
            "PythonCaseRun",
            "kPythonFold",
            case_runs(str.casefold, str.lower),
        ),
    ]
    write_header(
        "python_data.hpp", __file__, ["<cstdint>", '"tokload/api/config.hpp"'], parts, "Python 3.11"
    )


if __name__ == "__main__":
    main()
