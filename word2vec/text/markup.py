"""Formats that hold text among tags and time stamps, which would be their commonest words."""

import re
from typing import NamedTuple

from nplayers import InputError


class MarkupError(InputError):
    """A file's text has to be extracted before it can be trained on."""


class Markup(NamedTuple):
    description: str
    suffixes: tuple[str, ...]
    opening: str  # a pattern for how such a file begins, whatever its name
    advice: str


_PROLOGUE = r"(?:<\?[^>]*>\s*|<!--[^>]*>\s*|<!doctype[^>]*>\s*)*"
_TIME = r"(?:\d+:)?\d\d:\d\d[,.]\d+"

_MARKUPS = (
    Markup(
        "a CoNLL-U treebank",
        (".conllu", ".conll"),
        # After the comments comes word 1, with ten fields of which some are blank.
        r"(?:#.*\n)*1(?:-\d+)?(?=.*\t_\s)(?:\t[^\t\n]+){9}\n",
        "save its sentences, which follow '# text =', one a line",
    ),
    Markup(
        "a subtitle file (SRT, WebVTT or ASS)",
        (".srt", ".vtt", ".ass", ".ssa"),
        rf"WEBVTT\b|\d+\s+{_TIME} *--> *{_TIME}",
        "export it from a subtitle editor as plain text, without numbers and times",
    ),
    Markup(
        "a MediaWiki dump",
        (),
        _PROLOGUE + r"<mediawiki\b",
        "extract its articles first, such as with WikiExtractor's --json",
    ),
    Markup(
        "an HTML page",
        (".html", ".htm", ".xhtml"),
        _PROLOGUE + r"<(?:!doctype\s+html|html|head|body)\b",
        "extract its text first, such as with pandoc -t plain",
    ),
    Markup(
        "a TMX translation memory",
        (".tmx",),
        _PROLOGUE + r"<tmx\b",
        "save the <seg> texts of one language, one a line",
    ),
    Markup("an RTF document", (".rtf",), r"\{\\rtf", "save it as plain text"),
    Markup(
        "XML",
        (),
        r"<\?xml\b",
        "extract its text first, or if it holds TED transcripts, end its name in .xml",
    ),
)


def refuse_markup(name: str, suffix: str, opening: str) -> None:
    """Raise a MarkupError if a file's ending or its opening shows one of these formats."""
    opening = opening.lstrip()
    for markup in _MARKUPS:
        if suffix in markup.suffixes or re.match(markup.opening, opening, re.IGNORECASE):
            raise MarkupError(f"{name} is {markup.description}, not plain text: {markup.advice}")
