"""How many cores and how much memory this process may use, in a container too."""

import math
import os
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")  # where Linux (cgroup v2) shows a container its limits


def cores() -> int:
    count = os.process_cpu_count() or 1
    match _limit("cpu.max"):
        case [quota, period]:
            return min(count, math.ceil(quota / period))
    return count


def memory() -> float:
    """In bytes, or infinite where Python cannot tell."""
    if not hasattr(os, "sysconf"):
        return math.inf
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([installed, *_limit("memory.max")])


def _limit(name: str) -> list[int]:
    """The numbers of a container's limit; none if there is no container, or it says "max"."""
    try:
        return [int(word) for word in (CGROUP / name).read_text().split()]
    except OSError, ValueError:
        return []
