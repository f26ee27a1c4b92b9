"""Which files in a folder a run of ours wrote. Nothing else there is ever replaced or deleted.

A run claims its files' names before it writes any, and its checkpoint keeps that list.
"""

from collections.abc import Iterable
from pathlib import Path

from nplayers.checkpoint import Checkpoint
from word2vec.text.run_files import PHRASES, RESULTS, SUBWORDS

PROJECTOR = tuple(
    f"tensorboard/{name}" for name in ("projector_config.pbtxt", "vectors.tsv", "labels.tsv")
)
EVENTS = "tensorboard/events.out.tfevents.*.nplayers"
NEWS_OF_EMBEDDINGS = "tensorboard/embeddings-*/events.out.tfevents.*.nplayers"
TENSORBOARD = (*PROJECTOR, EVENTS, NEWS_OF_EMBEDDINGS)  # The news moves in after the files.
EVENTS_OF_FORMAT_1 = "tensorboard/events.out.tfevents.*"

# A checkpoint may come from anyone, so it can claim nothing but these.
_CLAIMABLE = (*RESULTS, PHRASES, SUBWORDS, "embeddings.txt", *TENSORBOARD, EVENTS_OF_FORMAT_1)
_PROJECTOR_OF_FORMAT_1 = b'embeddings { tensor_name: "embeddings" tensor_path: "vectors.tsv" '


def claims_of(checkpoint: Checkpoint) -> list[str]:
    """The names and patterns that this run has claimed."""
    with checkpoint.reading():
        if checkpoint.version == 1:
            return _claims_of_format_1(checkpoint)
        return [name for name in checkpoint.about.get("files", []) if name in _CLAIMABLE]


def files_matching(folder: Path, claims: Iterable[str]) -> list[Path]:
    """The files that exist, as paths from the folder."""
    found = [path.relative_to(folder) for claim in claims for path in folder.glob(claim)]
    return list(dict.fromkeys(found))


def _claims_of_format_1(checkpoint: Checkpoint) -> list[str]:
    """Format 1 kept no list, so only what such a run is sure to have written counts."""
    if "words" not in checkpoint.about:
        return []  # saved by a user's own program
    claims = list(RESULTS)
    if "window_size" in checkpoint.about["settings"]:  # only the text8 scripts have this
        claims.append("embeddings.txt")
    config = Path(checkpoint.path).parent / PROJECTOR[0]
    if config.is_file() and config.read_bytes().startswith(_PROJECTOR_OF_FORMAT_1):
        claims += [*PROJECTOR, EVENTS_OF_FORMAT_1]
    return claims
