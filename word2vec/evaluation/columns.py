"""Which columns of a test's file hold its questions.

The user's choice comes first, then the header's names, then the one layout that fits. When in
doubt we refuse, since a score of the wrong column looks as good as any other.
"""

import re
from collections.abc import Sequence

from nplayers import InputError
from word2vec.evaluation.table import Table
from word2vec.text.numbers import parse_number
from word2vec.text.tables import Row

Choice = Sequence[str | int]  # Each column is a name in the header, or a number from 1.

# What headers call things, in lower case.
_WORD = r"(word|w|term|item|concept|lemma|token)[ _.-]?"
_WORDS = [
    rf"{_WORD}[1a]|a|first( word)?",
    rf"{_WORD}[2b]|b|second( word)?",
    rf"{_WORD}[3c]|c|third( word)?",
    rf"{_WORD}[4d]|d|fourth( word)?|target|answer|expected",
]
_SPREAD_OR_COUNT = r".*((?<![a-z])(sd|se|n|num)(?![a-z])|std|dev|variance|count|number)"
_ONE_RATER = r".*\D\d\d?$"
_SCORE = (
    rf"(?s)(?!{_SPREAD_OR_COUNT}|{_ONE_RATER})"
    r".*(score|rating|mean|average|avg|gold|similarity|relatedness|sim(lex|(?![a-z]))).*"
)
_CHOICE = r"\(?[a-j][).]?|(choice|option)[ _]?[a-j1-9]"
ID = r"(.*[ _])?id|index|no\.?"
_FEW_LABELS = 10


def is_header(row: Row, choice: Choice) -> bool:
    """Whether a row holds the names that the user gave, or those that tests usually have."""
    names = [cell.lower() for cell in row.cells]
    chosen_names = {str(column).lower() for column in choice if not str(column).isdecimal()}
    if chosen_names:
        return chosen_names <= set(names)
    for usual_names in (_WORDS, [_WORDS[0], _WORDS[1], _SCORE]):
        if all(any(re.fullmatch(usual, name) for name in names) for usual in usual_names):
            return True
    return False


def find_columns(table: Table, choice: Choice) -> list[int]:
    """Two words and a score; or an analogy's four words; or an id, a sentence and its choices."""
    columns: list[int] | None
    if choice:
        columns = _chosen(table, choice)
    elif table.gap_columns:
        columns = _completion_columns(table)
    else:
        columns = _by_names(table) or _by_layout(table)
    if columns is None:
        first = table.rows[0]
        raise InputError(
            f"{table.file}: cannot tell the columns of analogies or word pairs in "
            f"{' | '.join(table.header or first.cells)!r:.100}. Add a header such as "
            "word1,word2,score or a,b,c,d, or tell evaluate by `columns`"
        )
    return columns


def _chosen(table: Table, choice: Choice) -> list[int]:
    # Raters' columns are often named 1, 2, 3. Those are names only beside other names.
    all_numbers = all(str(column).isdecimal() for column in choice)
    width = len(table.header) or table.width
    columns = []
    for column in choice:
        named = table.columns_named(re.escape(str(column).lower()))
        if len(named) == 1 and isinstance(column, str) and not all_numbers:
            columns.append(named[0])
        elif str(column).isdecimal() and 1 <= int(column) <= width:
            columns.append(int(column) - 1)
        else:
            known = ", ".join(map(str, table.labels(range(width))))
            raise InputError(f"{table.file}: `columns` names {column!r}, but it has {known:.200}")
    if table.gap_columns:
        fits = len(columns) >= 4
    else:
        fits = len(columns) in (3, 4)
    if not fits or len(set(columns)) < len(columns):
        raise InputError(
            "`columns` takes two words and a score, or an analogy's four words, or an id, "
            "a sentence and its choices, each once"
        )
    return columns


def _completion_columns(table: Table) -> list[int]:
    sentence = table.gap_columns[0]
    ids = table.columns_named(ID) or [sentence - 1]
    choices = table.columns_named(_CHOICE)
    choices.sort(key=lambda column: table.header[column].lower())
    if not choices:
        choices = list(range(sentence + 1, len(table.header) or table.width))
    if len(ids) > 1 or ids[0] < 0 or ids[0] in choices or len(choices) < 2:
        raise table.fault(table.rows[0].line, "an id, a sentence with ___ and its choices")
    return [ids[0], sentence, *choices]


def _by_names(table: Table) -> list[int] | None:
    """The columns that the header names. If it names only some, the layout gives the others."""
    first, second, third, fourth = (table.columns_named(word) for word in _WORDS)
    if len(first) == len(second) == len(third) == len(fourth) == 1:
        return first + second + third + fourth

    names_pair = len(first) == len(second) == 1 and not third
    scores = [column for column in table.columns_named(_SCORE) if any(table.cells(column))]
    if not names_pair and not scores:
        return None
    words = first + second if names_pair else _word_columns(table, 2)
    if not scores:
        scores = _score_columns(table, words)
    elif len(scores) > 1:
        scores = [column for column in scores if column in table.number_columns]
    if len(words) == 2 and len(scores) == 1 and scores[0] not in words:
        return words + scores
    return None


def _by_layout(table: Table) -> list[int] | None:
    filled = table.columns_where(bool)
    numbers = table.number_columns
    if len(filled) == 4 and (table.sections or not numbers):
        return filled
    if table.columns_named(_SCORE) and len(filled) > 3:
        return None  # The names leave a doubt, which the layout must not overrule.
    # Words may be numbers, such as a shop's items, but none has a fraction.
    if len(filled) == 3 and filled[2] in numbers:
        has_fraction = [_has_fractions(table, column) for column in filled[:2]]
        return None if any(has_fraction) else filled

    pair = _word_columns(table, 2)
    scores = _score_columns(table, pair)
    if pair and len(scores) == 1:
        return pair + scores
    analogy = _word_columns(table, 4)
    if analogy and not scores:
        return analogy
    return None


def _word_columns(table: Table, count: int) -> list[int]:
    """The first columns of text, if all the other text is clearly no words. Otherwise none."""
    text = [column for column in table.columns_where(bool) if column not in table.number_columns]
    if len(text) > count:
        letters = table.columns_where(lambda cell: re.fullmatch("[A-Za-z]", cell))
        text = [column for column in text if column not in letters and not _is_id(table, column)]
    prose = table.columns_where(lambda cell: " " in cell)
    rest_is_remarks = all(column in prose or _has_labels(table, column) for column in text[count:])
    return text[:count] if len(text) >= count and rest_is_remarks else []


def _score_columns(table: Table, words: list[int]) -> list[int]:
    """The columns of numbers that may be the score. Raters' marks after their mean are not."""
    others = [column for column in table.number_columns if column not in words]
    numbers = [column for column in others if not _is_id(table, column)]
    if len(numbers) >= 3 and all(_begins_with_mean(row, numbers) for row in table.rows):
        return numbers[:1]
    return numbers


def _begins_with_mean(row: Row, columns: list[int]) -> bool:
    """A published mean may leave outliers out, but it always lies among the marks."""
    values = [parse_number(row.cell(column)) for column in columns]
    mean = values[0]
    marks = [value for value in values[1:] if value is not None]
    if mean is None or not marks:
        return True  # This row says nothing against it.
    return min(marks) <= mean <= max(marks)


def _is_id(table: Table, column: int) -> bool:
    """Whether the header says so, or this is the first column and numbers the rows: 7 or p7."""
    if column in table.columns_named(ID):
        return True
    cells = table.cells(column)
    is_first = column == table.columns_where(bool)[0]
    all_differ = len(set(cells)) == len(cells)
    return is_first and all_differ and all(re.fullmatch(r"[A-Za-z_-]*\d+", cell) for cell in cells)


def _has_labels(table: Table, column: int) -> bool:
    """Whether a few values, such as parts of speech, each come again and again."""
    labels = set(table.cells(column))
    return len(labels) <= min(_FEW_LABELS, len(table.rows) / _FEW_LABELS)


def _has_fractions(table: Table, column: int) -> bool:
    return column in table.columns_where(lambda cell: re.fullmatch(r"-?\d*[.,]\d+", cell))
