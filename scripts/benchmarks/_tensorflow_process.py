"""Our end of _tensorflow.py, which runs under the Python that TENSORFLOW_PYTHON names."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks._processes import output_of, peer_python
from nplayers.contract import Floats, Ids


class Text8Job(NamedTuple):
    params: list[Floats]  # TensorFlow starts from a copy of these.
    batches: list[tuple[Ids, Ids]]
    is_cbow: bool
    candidates: int
    lr: float

    @contextmanager
    def racing(self) -> Iterator[Callable[[int], list[float]]]:
        """A function that takes so many more steps, and returns their losses."""
        with tempfile.TemporaryDirectory() as scratch:
            command = self._command("race", scratch)
            pipe = subprocess.PIPE
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

                def take_steps(count: int) -> list[float]:
                    assert process.stdin and process.stdout
                    print(count, file=process.stdin, flush=True)
                    answer = process.stdout.readline()
                    if not answer:
                        sys.exit("error: TensorFlow's process stopped")
                    return list(json.loads(answer))

                yield take_steps

    def recorded(self) -> dict[str, Any]:
        """Each step's loss and draw, and the weights after the last."""
        with tempfile.TemporaryDirectory() as scratch:
            out = f"{scratch}/steps.npz"
            output_of([*self._command("record", scratch), out])
            with np.load(out) as arrays:
                return dict(arrays)

    def _command(self, action: str, scratch: str) -> list[str]:
        W_in, W_out, b_out = self.params
        contexts, target = zip(*self.batches, strict=True)
        job = f"{scratch}/job.npz"
        np.savez(
            job,
            W_in=W_in,
            W_out=W_out,
            b_out=b_out,
            contexts=np.concatenate(contexts),
            target=np.concatenate(target),
            cuts=np.cumsum([len(ids) for ids in target[:-1]]),
            is_cbow=self.is_cbow,
            candidates=self.candidates,
            lr=self.lr,
        )
        script = Path(__file__).with_name("_tensorflow.py")
        return [peer_python("tensorflow"), str(script), action, job]
