"""Sends each file to the reader for its kind, and its words to the encoder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.baskets import has_keys, look_like_baskets, read_baskets
from word2vec.text.cells import as_lines, cell_items
from word2vec.text.columns import SAMPLE_ROWS, Table, text_column
from word2vec.text.csv_layout import CSV_SUFFIXES, layout_of
from word2vec.text.csv_tables import csv_table
from word2vec.text.encoder import Encoder
from word2vec.text.events import Events
from word2vec.text.hints import tokenizer_hint
from word2vec.text.json_tables import is_json, json_table
from word2vec.text.opened import OpenedText, lines_in, suffix_of
from word2vec.text.options import ReadingOptions
from word2vec.text.reading import NotTextError
from word2vec.text.sources import END_OF_FILE, open_text, some_of, ted_talks, visit_files
from word2vec.text.tokenizers import line_tokenizer
from word2vec.text.wrapping import drop_line_ends, is_hard_wrapped

_LINES_TO_JUDGE_WRAPPING = 2000  # A book may open with a licence and a table of contents.
_TEXTS_TO_HINT_AT = 5


class Reader:
    """Fills `encoder`, and keeps a record of what it has decided for the user."""

    def __init__(self, options: ReadingOptions) -> None:
        self.options = options
        self.encoder = Encoder(line_tokenizer(options.tokenizer, options.token_pattern))
        self.events = None
        if options.group_by is not None:
            self.events = Events(options.column, options.group_by, options.order_by)
        self.found_table = False
        self.files_by_column: dict[str, list[str]] = defaultdict(list)
        self.joined_files: list[str] = []
        self.hints: list[str | None] = []

    def add_files(self, paths: list[PathLike]) -> None:
        visit_files(paths, self._add_file)
        if self.options.names_columns and not self.found_table:
            names = some_of([str(path) for path in paths])
            raise InputError(f"`column` is for CSV, TSV and JSON tables, and {names} holds none")
        if self.events:
            self.encoder.add_lists(self.events.sequences())
        else:
            self.encoder.end_lines(1)

    def add_cells(self, cells: Iterable[Any]) -> None:
        """Add texts, each of which is one sequence."""
        if self.options.tokenizer == "commas":
            self.encoder.add_lists(map(cell_items, cells))
        else:
            self.add_text(as_lines(cells))

    def add_text(self, chunks: Iterator[str]) -> None:
        """Add a text whose last chunk ends a line."""
        opening = next(chunks, "")
        self._look_for_cut_items(opening)
        chunks = chain([opening], chunks)
        # Only these two tokenizers find words that may hold spaces, so they need whole lines.
        if self.options.token_pattern is not None or self.options.tokenizer == "commas":
            lines = (line.removesuffix("\n") for line in lines_in(chunks))
            self.encoder.add_lists(map(self.encoder.tokenizer, lines))
        else:
            self.encoder.add_text(chunks)

    def has_read_items(self) -> bool:
        """Whether the words are known to be exact items: of baskets, of events, or integers."""
        numbering = self.encoder.number_of
        are_integers = numbering.integers == len(numbering.words) - 1  # One is the line end.
        return are_integers or self.events is not None or self.options.tokenizer == "commas"

    def notes(self) -> list[str]:
        """A sentence for each thing that was decided for the user, or that looks wrong."""
        notes = [
            f"the text is the column {column!r} of {_files(names)}; `column` names another"
            for column, names in self.files_by_column.items()
        ]
        if self.joined_files:
            notes.append(
                f"joined the hard-wrapped lines of {_files(self.joined_files)}; "
                "`join_lines=False` keeps them apart"
            )
        if self.events and self.events.incomplete:
            notes.append(f"left out {self.events.incomplete:,} row(s) with no item or no group")
        hints = [hint for hint in self.hints if hint]
        return notes + hints[:1]

    def _add_file(self, name: str, file: IO[bytes]) -> None:
        if suffix_of(name) == ".xml" and not self.events:
            self.add_text(chain(ted_talks(name, file), [END_OF_FILE]))
            return
        text = open_text(name, file, self.options.encoding, self.options.errors)
        table = self._as_table(text)
        if table:
            self._add_table(table)
        elif self.events:
            raise NotTextError(f"{name} is no CSV, TSV or JSON table, which `group_by` needs")
        elif self.options.tokenizer == "commas":
            self.encoder.add_lists(read_baskets(text, text.first_lines(SAMPLE_ROWS)))
            self.encoder.end_lines(len(END_OF_FILE))
        else:
            self._add_plain_text(text)

    def _as_table(self, text: OpenedText) -> Table | None:
        if is_json(text):
            return json_table(text)
        is_named_a_table = text.suffix in CSV_SUFFIXES
        layout = layout_of(text, self.options.column)
        if self.options.names_columns:
            is_table = is_named_a_table or layout.is_even
        elif self.options.tokenizer == "commas":
            if has_keys(layout):
                raise InputError(
                    f"{text.name} is a table: name the `column` with the items, or if each row is "
                    f"a basket, delete the header; {csv_table(text, layout).listing()}"
                )
            is_table = False
        elif is_named_a_table:
            is_table = not look_like_baskets(text.first_lines(SAMPLE_ROWS * 5))
        else:
            is_table = layout.is_plainly_a_table()
        return csv_table(text, layout) if is_table else None

    def _add_table(self, table: Table) -> None:
        self.found_table = True
        if not table.sample:
            return
        if self.events:
            self.events.add(table)
            return
        column = self.options.column
        if column is None:
            column = text_column(table)
            self.files_by_column[column].append(table.name)
        self.add_cells(map(table.getter(column), table.rows))
        self.encoder.end_lines(len(END_OF_FILE))

    def _add_plain_text(self, text: OpenedText) -> None:
        start = len(self.encoder.numbers)
        self.add_text(chain(text.chunks(), [END_OF_FILE]))
        is_ours_to_decide = self.options.join_lines is None
        if is_ours_to_decide and is_hard_wrapped(text.first_lines(_LINES_TO_JUDGE_WRAPPING)):
            drop_line_ends(self.encoder.numbers, start)
            self.joined_files.append(text.name)

    def _look_for_cut_items(self, opening: str) -> None:
        tokenizer = self.options.tokenizer
        splits_at_spaces = tokenizer in ("words", "whitespace") and not self.options.token_pattern
        if splits_at_spaces and len(self.hints) < _TEXTS_TO_HINT_AT:
            self.hints.append(tokenizer_hint(opening, str(tokenizer)))


def _files(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{len(names):,} files, such as {names[0]}"
