"""The errors that are the user's to fix."""


class MustalahError(Exception):
    """A problem with input, options or installation. The message names the cause and is shown as it is."""


class InputError(MustalahError, ValueError):
    """A document, file or option that can't be used."""


class NotFoundError(MustalahError, LookupError):
    """A corpus, document or other named thing that doesn't exist."""


class ModelError(MustalahError):
    """A model that is missing, damaged or of another format."""
