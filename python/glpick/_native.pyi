from typing import Any

version: str
MAX_MAP_PIXELS: int


def create(threads: int, /) -> object:
    """Makes an empty scene, which lives as long as the result."""


def call(scene: object, operation: str, keys: dict[str, Any], arrays: tuple[tuple[str, Any], ...],
         /) -> tuple[int, bytearray, bytes]:
    """Gives a glpick_status, the answer or the error's message, and a line for each warning.

    The arrays must be contiguous, and out of every other thread's reach.
    """


def forked() -> None:
    """Tells the module that this process is the child of a fork."""
