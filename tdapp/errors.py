"""The one error that people are meant to read, and the way that long jobs report and stop."""

from collections.abc import Callable


class Refusal(Exception):
    """Something that cannot be done, in a director's words. Nothing was changed.

    `field` names the input at fault, so that a form can show the message beside it.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Cancelled(Exception):
    """Raised by a `Progress` to stop the job that called it."""


Progress = Callable[[float], None]
"""Called by a long job with the share done so far, from 0 to 1."""


def unwatched(share: float) -> None:
    """The `Progress` of a job that nobody is watching."""
