"""The choices that decide how files become words."""

from dataclasses import dataclass

from nplayers import InputError
from word2vec.text.tokenizers import Tokenizer, line_tokenizer


@dataclass(frozen=True)
class ReadingOptions:
    """Each is an argument of `read_corpus`, and is explained there."""

    tokenizer: str | Tokenizer = "words"
    token_pattern: str | None = None
    encoding: str = "utf-8"
    errors: str = "strict"
    join_lines: bool | None = None
    column: str | None = None
    group_by: str | None = None
    order_by: str | None = None

    def __post_init__(self) -> None:
        line_tokenizer(self.tokenizer, self.token_pattern)  # This refuses a wrong name or pattern.
        for name in ("column", "group_by", "order_by"):
            value = getattr(self, name)
            if value is not None and not isinstance(value, str):
                raise InputError(f"`{name}` is one column's name, as a string, not {value!r:.40}")
        if self.order_by is not None and self.group_by is None:
            raise InputError("`order_by` sorts the rows within each group: add `group_by`")
        if self.group_by is not None and (self.token_pattern or callable(self.tokenizer)):
            raise InputError(
                "with `group_by` each cell is one exact item: leave out `tokenizer` and "
                "`token_pattern`"
            )

    @property
    def names_columns(self) -> bool:
        return self.column is not None or self.group_by is not None
