"""Plot analogy accuracy against seconds, from the standard output of training.py."""

import argparse
import re
import textwrap
from pathlib import Path
from typing import Any

from matplotlib.ticker import LogLocator

from nplayers.tools.figures import Picture, save_figure

RESULT = r"(?m)^(ours|gensim) (.*?)( \(exported.*\))?: seconds ([\d.]+),.*?analogies ([\d.]+)"
LABEL: dict[str, Any] = {
    "textcoords": "offset points",
    "va": "center",
    "size": 8,
    "parse_math": False,
}
TREATED = "gensim, exported as ours are"
STYLES: dict[str, dict[str, Any]] = {
    "ours": {"color": "C0"},
    "gensim": {"color": "C1"},
    TREATED: {"facecolor": "none", "edgecolor": "C1", "s": 70},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("--out", required=True)
    args = parser.parse_args()
    text = "\n".join(path.read_text("utf-8") for path in args.results)

    figure = Picture(figsize=(8, 5), layout="constrained")
    axes, legend = figure.add_subplot(xscale="log"), {}
    for tool, options, treated, seconds, accuracy in re.findall(RESULT, text):
        kind, point = TREATED if treated else tool, (float(seconds), 100 * float(accuracy))
        legend[kind] = axes.scatter(*point, **STYLES[kind])
        if not treated:
            axes.annotate(textwrap.fill(options, 34), point, (7, 0), **LABEL)
    axes.set(xlabel="seconds for the whole process", ylabel="analogies right (%)")
    axes.set_xlim(right=3 * axes.get_xlim()[1])  # room for the labels
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_minor_formatter("")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(which="both", alpha=0.2)
    axes.legend(legend.values(), legend, loc="upper left")
    save_figure(figure, args.out)


if __name__ == "__main__":
    main()
