"""Chat in both directions: from messages to ids, and from a model's output to a message."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _core

Json = dict[str, Any]
Messages = Sequence[Mapping[str, Any]]


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"a chat request holds only what JSON can, not {type(value).__name__}")


_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode


def _request(messages: Messages, variables: Json) -> str:
    return _to_json({"messages": messages, **variables})


class ChatEncoding(NamedTuple):
    text: str
    ids: list[int]
    assistant_mask: list[int] | None  # If asked for, 1 for each id of the assistant's.
    dropped_messages: int  # The first so many that are not system messages.


class ChatSupport(NamedTuple):
    """What a template has a place for."""

    system: bool
    tools: bool
    tool_calls: bool
    parallel_tool_calls: bool
    tool_results: bool
    reasoning: bool
    images: bool
    audio: bool
    video: bool


class _Configured:
    """What is made from a tokenizer and the options of chat, and is pickled as those."""

    def __init__(
        self,
        tokenizer: _core.Tokenizer,
        *,
        template_name: str | None = None,
        template_text: str | None = None,
        trusted_roles: Sequence[str] | None = None,
        plain_variables: Sequence[str] | None = None,
    ) -> None:
        options = {
            "template_name": template_name,
            "template_text": template_text,
            "trusted_roles": trusted_roles,
            "plain_variables": plain_variables,
        }
        given = {name: value for name, value in options.items() if value is not None}
        self.__setstate__((tokenizer, _to_json(given)))

    def __getstate__(self) -> tuple[_core.Tokenizer, str]:
        return self._state

    def __setstate__(self, state: tuple[_core.Tokenizer, str]) -> None:
        self._state = state


class ChatTemplate(_Configured):
    """A tokenizer's chat template. Immutable, and safe to share between threads.

    Each call takes the messages, and as keywords `tools`, `add_generation_prompt`,
    `continue_final_message` and any other variable of the template.
    """

    def __setstate__(self, state: tuple[_core.Tokenizer, str]) -> None:
        super().__setstate__(state)
        self._template = _core.JsonChatTemplate(*state)

    def encode(
        self, messages: Messages, *, max_tokens: int | None = None, **variables: Any
    ) -> list[int]:
        """The ids of the prompt, with the oldest turns dropped to fit `max_tokens`. What users,
        tools and the model wrote stays plain text."""
        if max_tokens is not None:
            return self.encode_full(messages, max_tokens=max_tokens, **variables).ids
        return self._template.encode(_request(messages, variables))

    def render(self, messages: Messages, *, max_tokens: int | None = None, **variables: Any) -> str:
        """The prompt, to read. If you encode this, a user's words can become control tokens."""
        if max_tokens is not None:
            return self.encode_full(messages, max_tokens=max_tokens, **variables).text
        return self._template.render(_request(messages, variables))

    def encode_full(
        self,
        messages: Messages,
        *,
        max_tokens: int | None = None,
        assistant_mask: bool = False,
        **variables: Any,
    ) -> ChatEncoding:
        """The prompt and its ids, with the oldest turns dropped to fit `max_tokens`."""
        request = _request(messages, variables)
        return ChatEncoding(*self._template.encode_full(request, max_tokens, assistant_mask))

    def supports(self) -> ChatSupport:
        return ChatSupport(*self._template.supports())


class ReplyParser:
    """Reads one reply, whole or in pieces. Comes from ReplySyntax.start."""

    def __init__(self, parser: _core.JsonReplyParser) -> None:
        self._parser = parser

    def push(self, output: int | Iterable[int] | str | bytes) -> Json:
        """Takes a sampled id, several, or text that was decoded with its special tokens. Gives
        what that adds, as OpenAI's `delta`; it may be empty."""
        if getattr(output, "ndim", None) == 0:  # One id, from NumPy or torch.
            output = operator.index(output)  # type: ignore[arg-type]
        return _delta(self._parser.push(output))

    def finish(self) -> Json:
        """Ends an output that stops before its turn does, and gives whatever was held back."""
        return _delta(self._parser.finish())

    @property
    def message(self) -> Json:
        """All the deltas so far, joined, as OpenAI's `message`."""
        message: Json = json.loads(self._parser.message())
        return message

    @property
    def finish_reason(self) -> str | None:
        """One of "stop", "tool_calls" and "length", or None while the turn goes on."""
        return self._parser.finish_reason() or None


def _delta(text: str | None) -> Json:
    return json.loads(text) if text else {}


class ReplySyntax(_Configured):
    """How a model writes its turn. Takes what its ChatTemplate does, and is as safe to share."""

    def __setstate__(self, state: tuple[_core.Tokenizer, str]) -> None:
        super().__setstate__(state)
        self._syntax = _core.JsonReplySyntax(*state)

    def start(self, messages: Messages, **variables: Any) -> ReplyParser:
        """A parser for the reply to a request, which is as the ChatTemplate was given it."""
        return ReplyParser(self._syntax.start(_request(messages, variables)))
