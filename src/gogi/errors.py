"""The exceptions that gogi raises. Each message is one line: what failed, where, and what to do."""

import importlib
from types import ModuleType


class GogiError(Exception):
    """The base of every error that a user can mend."""


class InputError(GogiError, ValueError):
    """A file or an argument cannot be used as it is.

    `origin` says where the fault lies, such as ``senses.csv, line 4``, and opens the message.
    """

    def __init__(self, message: str, origin: str = "") -> None:
        super().__init__(f"{origin}: {message}" if origin else message)


class ModelError(GogiError):
    """A model folder is missing, damaged, too new, or paired with another encoder."""


class ResourceError(GogiError):
    """A download, a cached file or an optional package is not available."""


def require(module: str, *, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ResourceError(
            f"this needs {module}, which is not installed; "
            f"run `pip install '.[{extra}]'` or `uv sync --extra {extra}` in gogi's folder"
        ) from error
