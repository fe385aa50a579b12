"""The library's errors. Each is also the built-in exception that a caller would expect."""


class Error(Exception):
    """Its message joins these parts. Each is empty where it does not apply."""

    file = ""
    field = ""  # Where in the file, or in the input.
    reason = ""
    advice = ""


class FileError(Error, OSError):
    """A file cannot be read."""


class NotFoundError(FileError, FileNotFoundError):
    """There is no such file, folder or model."""


class MalformedError(Error, ValueError):
    """A file is damaged, or is not a tokenizer."""


class UnsupportedError(Error, NotImplementedError):
    """A sound file uses something that tokload does not implement."""


class MissingFactError(Error, ValueError):
    """A file omits something that decides the ids. An option of the load can supply it."""


class LimitError(Error, ValueError):
    """An input is past one of tokload's limits."""


class ArgumentError(Error, ValueError):
    """An id is out of range, or options contradict each other."""


class TemplateError(Error, ValueError):
    """A chat template failed, or refused the request."""


# By the values of tokload::ErrorCode.
_CLASSES: dict[int, type[Error]] = {
    1: FileError,
    2: MalformedError,
    3: UnsupportedError,
    4: MissingFactError,
    5: LimitError,
    6: ArgumentError,
    7: TemplateError,
}

# A traceback shows the name by which a program catches them.
for _kind in (Error, NotFoundError, *_CLASSES.values()):
    _kind.__module__ = "tokload"

# How the library's messages name an option, and how Python does.
_OPTION_NAMES = {
    "LoadOptions::": "the keyword ",
    "ChatOptions::": "the keyword ",
    "Padding::id": "pad_id",
    "RepairOptions::from": "`tokload repair --from`",
}


def in_python_terms(message: str) -> str:
    for name, keyword in _OPTION_NAMES.items():
        message = message.replace(name, keyword)
    return message


def make_error(code: int, message: str, file: str, field: str, reason: str, advice: str) -> Error:
    kind = _CLASSES[code]
    if kind is FileError and "no such file" in reason.lower():
        kind = NotFoundError
    error = kind(in_python_terms(message))
    error.file, error.field = file, field
    error.reason, error.advice = in_python_terms(reason), in_python_terms(advice)
    return error
