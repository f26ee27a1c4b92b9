"""How the library tells of something doubtful that does not stop the work."""

import warnings


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
