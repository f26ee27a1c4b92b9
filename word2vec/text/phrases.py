"""Pairs of words that count as one, such as `new_york`, and the file that lists them."""

import csv
import io
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike, replacing
from word2vec.text.numbers import parse_number
from word2vec.text.reading import read_text

Pair = tuple[str, str]
Round = dict[Pair, float]  # each pair's score

_HEADER = ["round", "first", "second", "score"]
_TEXT_MARK = "'"  # A spreadsheet takes no cell that begins with this for a formula or a number.
# Some spreadsheets cut at these too, and what follows could then pass for a formula.
_OTHER_SEPARATOR = re.compile(r"[,;](?![^\W_])")


def phrase_of(first: str, second: str) -> str:
    """The word that a pair becomes."""
    return f"{first}_{second}"


@dataclass(repr=False)
class Phrases:
    """Each round joins pairs of what the one before it left: `new_york`, then `new_york_city`."""

    rounds: list[Round]

    def __repr__(self) -> str:
        count = sum(len(pairs) for pairs in self.rounds)
        return f"<Phrases: {count:,} pair(s) in {len(self.rounds)} round(s)>"

    def join(self, words: list[str]) -> list[str]:
        """The words of one line, with their phrases joined."""
        if isinstance(words, str):  # Its letters would pass for words.
            raise InputError(f"`words` is a list, such as ['new', 'york'], not {words!r:.40}")
        for pairs in self.rounds:
            words = _join_pairs(words, pairs)
        return words

    def as_json(self) -> list[list[list[Any]]]:
        """For each round, a list of [first, second, score]."""
        return [[[*pair, score] for pair, score in pairs.items()] for pairs in self.rounds]

    @classmethod
    def from_json(cls, value: Any) -> Phrases:
        try:
            rounds = [
                {_checked_pair(first, second): float(score) for first, second, score in rows}
                for rows in value
            ]
        except TypeError, ValueError:
            raise InputError("the stored phrases are damaged") from None
        return cls(rounds)

    def save(self, path: PathLike) -> None:
        """Write a `phrases.tsv`: a header, then a pair a line."""
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        writer.writerow(_HEADER)
        for round_number, pairs in enumerate(self.rounds, start=1):
            for (first, second), score in pairs.items():
                writer.writerow([round_number, _as_cell(first), _as_cell(second), score])
        with replacing(path) as file:
            file.write(text.getvalue().encode())

    @classmethod
    def load(cls, path: PathLike) -> Phrases:
        """Read a `phrases.tsv`. Its pairs may have been sorted into any order."""
        header, *lines = read_text(path).split("\n")
        if header.replace('"', "").split("\t") != _HEADER:
            raise InputError(
                f"{path} must begin with the header {', '.join(_HEADER)}, separated by tabs"
            )
        rounds: dict[int, Round] = defaultdict(dict)
        for line_number, line in enumerate(lines, start=2):
            if not line.strip():
                continue
            try:
                round_number, pair, score = _parse_line(line)
            except ValueError, csv.Error:
                raise InputError(
                    f"{path}, line {line_number}: expected a round, two words and a score, "
                    "separated by tabs"
                ) from None
            rounds[round_number][pair] = score
        return cls([rounds[round_number] for round_number in sorted(rounds)])


def _join_pairs(words: list[str], pairs: Round) -> list[str]:
    """Go from the left. A word that has just been joined cannot join the next one too."""
    joined: list[str] = []
    previous = ""  # No word is empty, so this begins no pair.
    for word in words:
        if (previous, word) in pairs:
            joined[-1] = phrase_of(previous, word)
            previous = ""
        else:
            joined.append(word)
            previous = word
    return joined


def _parse_line(line: str) -> tuple[int, Pair, float]:
    round_cell, first_cell, second_cell, score_cell = next(csv.reader([line], "excel-tab"))
    pair = _checked_pair(_as_word(first_cell), _as_word(second_cell))
    score = parse_number(score_cell)
    if score is None:
        raise ValueError("the score is no number")
    return int(round_cell), pair, score


def _checked_pair(first: Any, second: Any) -> Pair:
    for word in (first, second):
        if not isinstance(word, str) or not word:
            raise ValueError("a pair is two words")
    return first, second


def _as_cell(word: str) -> str:
    """An ordinary word as it is. Any other follows the text mark, with JSON's escapes."""
    if word[0].isalpha() and word.isprintable() and not _OTHER_SEPARATOR.search(word):
        return word
    escaped = json.dumps(word, ensure_ascii=not word.isprintable())[1:-1]
    return _TEXT_MARK + _OTHER_SEPARATOR.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)


def _as_word(cell: str) -> str:
    if not cell.startswith(_TEXT_MARK):
        return cell
    escaped = cell.removeprefix(_TEXT_MARK)
    return str(json.loads(f'"{escaped}"'))
