"""Options that are declared once, as a dataclass or a question, and that a command takes as one parameter."""

from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from enum import StrEnum
from functools import wraps
from inspect import Parameter, signature
from operator import itemgetter
from typing import Annotated, Any

import typer
from msgspec import NODEFAULT

from mustalah.corpus.questions import Question, QuestionParameter, parameters_of
from mustalah_services.cli.wildcards import expand_paths

_Build = Callable[[dict[str, Any]], Any]


def expand_groups(command: Callable[..., Any]) -> Callable[..., Any]:
    """Put each group's options in place of its parameter. A parameter of the command overrides its namesake there."""
    own, expanded = signature(command).parameters, {}

    def builder(make: Callable[..., Any], parameters: Iterable[Parameter]) -> _Build:
        parts: dict[str, _Build] = {}
        for one in parameters:
            if members := _members(one.annotation):
                parts[one.name] = builder(one.annotation, [member for member in members if member.name not in own])
            else:
                parts[one.name], expanded[one.name] = itemgetter(one.name), one.replace(kind=Parameter.KEYWORD_ONLY)
        return lambda given: make(**{name: part(given) for name, part in parts.items()})

    run = builder(command, own.values())

    @wraps(command)
    def wrapper(**given: Any) -> Any:
        return run({name: expand_paths(value) for name, value in given.items()})

    wrapper.__signature__ = signature(command).replace(parameters=list(expanded.values()))  # type: ignore[attr-defined]
    wrapper.__annotations__ = {name: one.annotation for name, one in expanded.items()}
    return wrapper


def _members(group: Any) -> list[Parameter]:
    if isinstance(group, type) and issubclass(group, Question):
        return [_as_option(one) for one in parameters_of(group) if one.name != "start"]
    return list(signature(group).parameters.values()) if isinstance(group, type) and is_dataclass(group) else []


def _as_option(one: QuestionParameter) -> Parameter:
    """A required parameter is an argument, a page's `limit` is `--top`, and what is on by default gets `--no-`."""
    word, meta, default = "top" if one.name == "limit" else one.http_name.replace("_", "-"), one.meta, one.default
    options: dict[str, Any] = {"help": meta.description, "min": meta.ge, "max": meta.le, "case_sensitive": False}
    if default is True:
        word, default = f"no-{word}", False
        options |= {"help": f"Don't {str(meta.description).lower()}", "callback": lambda value: not value}
    names = ("--query", "--q", "-q") if word == "q" else (f"--{word}",)
    declared = typer.Argument(**options) if default is NODEFAULT else typer.Option(*names, **options)
    kind = StrEnum(word, {choice: choice for choice in one.choices}) if one.choices else one.type
    default = Parameter.empty if default is NODEFAULT else default
    return Parameter(one.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declared])
