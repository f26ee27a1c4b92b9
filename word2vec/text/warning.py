"""How the library tells of something doubtful that does not stop the work."""

import warnings


def warn(message: str) -> None:
    """Give a `UserWarning` that points at the caller of the function that warns."""
    warnings.warn(message, stacklevel=3)
