"""`english`, the small ready vectors that come with the package."""

import os
from pathlib import Path

from nplayers.tools.files import PathLike

ENGLISH = Path(__file__).with_name("english.txt.gz")  # scripts/make_english.py writes it.


def means_english(path: PathLike) -> bool:
    """A file or folder of the user's own comes first, as it does for a data set's name."""
    return path == "english" and not os.path.exists(path)
