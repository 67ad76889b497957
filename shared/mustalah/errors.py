"""The errors that are the user's to fix. Each cause has a type, and the type's name gives its `code`."""

import re
from collections.abc import Mapping


class MustalahError(Exception):
    """A problem with input, options or installation. The message names the cause and is shown as it is."""

    code = "error"
    facts: Mapping[str, object] = {}

    def __init__(self, *args: object, **facts: object) -> None:
        """`facts` are what a program needs to word the cause itself, such as a `limit`."""
        super().__init__(*args)
        self.facts = facts

    def __init_subclass__(cls) -> None:
        """Give `CorpusNotFoundError` the code `corpus_not_found`. Programs rely on codes, so keep the names."""
        cls.code = vars(cls).get("code") or "_".join(re.findall("[A-Z][a-z]*", cls.__name__)[:-1]).lower()


class InputError(MustalahError, ValueError):
    """A document, file or option that can't be used."""

    code = "invalid_input"


class NotFoundError(MustalahError, LookupError):
    """A named thing that doesn't exist."""


class ConflictError(MustalahError):
    """A change that doesn't fit what is stored."""


class ModelError(MustalahError):
    """A model that is missing, damaged or of another format."""

    code = "unusable_model"


class TooLongError(InputError):
    """A value with more characters than the `limit` among its facts."""


class CorpusNotFoundError(NotFoundError): ...


class DocumentNotFoundError(NotFoundError): ...
