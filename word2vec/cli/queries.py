"""The commands that ask vectors a question."""

import json
from collections.abc import Callable
from typing import Any

from nplayers import InputError
from word2vec import Run, WordVectors
from word2vec.cli.console import Args, Commands, Parser, add_command, note, show
from word2vec.text.numbers import parse_number
from word2vec.training.run import TABLES
from word2vec.vectors.shipped import means_english
from word2vec.vectors.word_vectors import Ranking


def add_commands(commands: Commands) -> None:
    parser = _add_query(commands, "similar", similar)
    parser.add_argument("words", nargs="+", metavar="WORD")
    for flag, text in (("--plus", "add these words to each"), ("--minus", "take these from each")):
        parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="WORD", help=text)
    parser.add_argument(
        "--weight",
        nargs=2,
        action="append",
        default=[],
        metavar=("WORD", "NUMBER"),
        help="add a word with this weight, such as 2 or -0.5; may be repeated",
    )
    for flag, text in (("--among", "answer only with these"), ("--exclude", "never with these")):
        parser.add_argument(flag, nargs="+", action="extend", metavar="WORD", help=text)
    _add_ranking(parser)

    parser = _add_query(commands, "analogy", analogy)
    parser.add_argument("words", nargs="+", metavar="WORD", help="A B C, or A B A2 B2 ... C")
    _add_ranking(parser)

    parser = _add_query(commands, "similarity", similarity)
    parser.add_argument("words", nargs=2, metavar="WORD")

    parser = _add_query(commands, "odd-one-out", odd_one_out)
    parser.add_argument("words", nargs="+", metavar="WORD")

    parser = add_command(commands, "predict", predict)
    parser.add_argument("run", metavar="DIR", help="a run's folder")
    parser.add_argument("words", nargs="+", metavar="WORD")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="answers (default: 10)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_vectors(parser: Parser, encoded: str = "a vector file") -> None:
    """The argument VECTORS, and the options that `load_vectors` reads it with."""
    parser.add_argument(
        "vectors", metavar="VECTORS", help="a vector file, a run's folder, or english (built in)"
    )
    group = parser.add_argument_group("reading")
    group.add_argument("--limit", type=int, metavar="N", help="only the first N words")
    group.add_argument("--table", choices=TABLES, help="one of the model's own tables, from a run")
    group.add_argument("--encoding", default="utf-8", help=f"of {encoded} (default: utf-8)")
    group.add_argument(
        "--errors",
        choices=("strict", "replace"),
        default="strict",
        help="for a word with bad bytes",
    )


def load_vectors(args: Args, encoding: str | None = None) -> WordVectors:
    if not args.table:
        return WordVectors.load(args.vectors, args.limit, encoding or args.encoding, args.errors)
    if args.limit is not None and args.limit < 1:
        raise InputError(f"--limit must be at least 1, not {args.limit}")
    table = _load_run(args.vectors).table(args.table)
    return WordVectors(table.words[: args.limit], table.matrix[: args.limit], lexicon=table.lexicon)


def _load_run(folder: str) -> Run:
    if means_english(folder):
        raise InputError(
            "english is only vectors, and this needs a model: "
            "give the folder of a run that word2vec train made"
        )
    return Run.load(folder)


def respelled(vectors: WordVectors, words: list[str]) -> list[str]:
    """People type "King" for "king", so a command respells what is unknown, and says so."""
    spelling_of = {word: vectors.respell(word) for word in words}
    for spelling in spelling_of.values():
        if not vectors.can_answer(spelling):
            raise vectors.unknown(spelling)  # It is refused before anything is said.
    for word, spelling in spelling_of.items():
        if spelling not in vectors:
            note(f"{word!r} is not in the vocabulary, so this is for the n-grams of {spelling!r}")
        elif spelling != word:
            note(f"{word!r} is not in the vocabulary, so this is for {spelling!r}")
    return [spelling_of[word] for word in words]


def _respelled_if_known(vectors: WordVectors, words: list[str]) -> list[str]:
    """A list of candidates may hold words that have no vector."""
    known = [word for word in words if vectors.can_answer(vectors.respell(word))]
    spelling_of = dict(zip(known, respelled(vectors, known), strict=True))
    return [spelling_of.get(word, word) for word in words]


def _add_query(commands: Commands, name: str, action: Callable[[Args], None]) -> Parser:
    parser = add_command(commands, name, action)
    add_vectors(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _add_ranking(parser: Parser) -> None:
    parser.add_argument("--top", type=int, default=10, metavar="N", help="answers (default: 10)")
    parser.add_argument(
        "--method", choices=("add", "mul"), default="add", help="3CosAdd or 3CosMul"
    )
    parser.add_argument("--keep-inputs", action="store_true", help="let the words asked be answers")


def _show_ranking(args: Args, ranking: Ranking) -> None:
    if args.json:
        print(json.dumps([{"word": word, "score": score} for word, score in ranking]))
    else:
        for word, score in ranking:
            show(word, f"{score:.4f}")


def similar(args: Args) -> None:
    """The nearest words to each WORD, by cosine."""
    rankings = _nearest_to_each(load_vectors(args), args)
    answers = [
        {"query": query, "word": word, "score": score}
        for query, ranking in zip(args.words, rankings, strict=True)
        for word, score in ranking
    ]
    if args.json:
        print(json.dumps(answers))
        return
    for answer in answers:
        if len(args.words) > 1:
            show(answer["query"], answer["word"], f"{answer['score']:.4f}")
        else:
            show(answer["word"], f"{answer['score']:.4f}")


def _nearest_to_each(vectors: WordVectors, args: Args) -> list[Ranking]:
    words = respelled(vectors, args.words)
    plus = respelled(vectors, args.plus)
    minus = respelled(vectors, args.minus)
    weights = _weights(vectors, args.weight, plus + minus)
    options = {"topn": args.top, **_candidates(vectors, args)}
    if not (plus or minus or weights or args.keep_inputs) and args.method == "add":
        return vectors.neighbours(words, **options)  # all at once, which is faster

    options |= {"method": args.method, "keep_inputs": args.keep_inputs}
    rankings = []
    for word in words:
        weighted = {word: 1.0} | weights  # The word itself may have been given a weight.
        rankings.append(vectors.most_similar([*weighted.items(), *plus], minus, **options))
    return rankings


def _weights(vectors: WordVectors, pairs: list[list[str]], others: list[str]) -> dict[str, float]:
    """The words of --weight. The `others`, from --plus and --minus, have a weight already."""
    weights: dict[str, float] = {}
    for typed, number in pairs:
        weight = parse_number(number)
        if weight is None:
            raise InputError(f"--weight takes a word and then a number, not {number!r}")
        [word] = respelled(vectors, [typed])
        if word in others or word in weights:
            raise InputError(f"give {typed!r} only once among --plus, --minus and --weight")
        weights[word] = weight
    return weights


def _candidates(vectors: WordVectors, args: Args) -> dict[str, Any]:
    """--among and --exclude, as the library's arguments."""
    among = None if args.among is None else _respelled_if_known(vectors, args.among)
    exclude = _respelled_if_known(vectors, args.exclude or [])
    for word in exclude:
        if not vectors.can_answer(word):  # It may be mistyped, and the word meant would show.
            note(f"{word!r} is not in the vocabulary, so --exclude has no need of it")
    return {"among": among, "exclude": exclude}


def analogy(args: Args) -> None:
    """A is to B as C is to what? Several example pairs are averaged."""
    if len(args.words) < 3 or len(args.words) % 2 == 0:
        raise InputError("an analogy takes A B C, or more pairs and then one word: A B A2 B2 C")
    if len(args.words) > 3 and args.method == "mul":
        raise InputError("--method mul takes one example pair")
    vectors = load_vectors(args)
    *examples, word = respelled(vectors, args.words)
    pairs = list(zip(examples[::2], examples[1::2], strict=True))
    if len(pairs) == 1:
        a, b = pairs[0]
        ranking = vectors.analogy(a, b, word, args.top, args.method, args.keep_inputs)
    else:
        ranking = vectors.relation(pairs, word, args.top, args.keep_inputs)
    _show_ranking(args, ranking)


def similarity(args: Args) -> None:
    """The cosine of two words, from -1 to 1."""
    vectors = load_vectors(args)
    score = vectors.similarity(*respelled(vectors, args.words))
    if args.json:
        print(json.dumps({"words": args.words, "score": score}))
    else:
        show(f"{score:.4f}")


def odd_one_out(args: Args) -> None:
    """The word that fits the others least."""
    vectors = load_vectors(args)
    words = respelled(vectors, args.words)
    word = args.words[words.index(vectors.odd_one_out(words))]  # as it was typed
    if args.json:
        print(json.dumps({"word": word}))
    else:
        show(word)


def predict(args: Args) -> None:
    """What a run predicts around a word or with a basket (skip-gram), or amid a context (CBOW)."""
    run = _load_run(args.run)
    for word in args.words:
        run.vectors.id_of(run.vectors.known_spelling(word))  # The model takes no unseen word.
    _show_ranking(args, run.predict(respelled(run.vectors, args.words), args.top))
