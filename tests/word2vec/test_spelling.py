import unicodedata

import pytest

from word2vec.text import spelling_format_1
from word2vec.text.spelling import fold, spellings
from word2vec.text.tokenizers import words


@pytest.mark.parametrize(
    "word", ["ㅎㅎ", "ㅋㅠ", "좋아ㅋ", "น้ำ", "ນ້ຳ", "և", "nº", "2ª", "pʰa", "ılık"]
)
def test_letters_that_people_type_stay_as_typed(word):
    assert words(f"({word})") == [word]


@pytest.mark.parametrize(
    ("typeset", "typed"),
    [
        ("oﬃce", "office"),
        ("Ｗｉｄｅ１", "wide1"),
        ("𝐁𝐨𝐥𝐝", "bold"),
        ("Ĳs", "ijs"),
        ("Ⅳ", "iv"),
        ("\N{MICRO SIGN}m", "\N{GREEK SMALL LETTER MU}m"),
        ("ｶﾞｽ", "ガス"),
        ("\uffbb\uffd7", "ㅋㅠ"),
        ("\ufeb3\ufefc\ufee1", "سلام"),
        (unicodedata.normalize("NFD", "한글"), "한글"),
    ],
)
def test_a_typesetters_forms_are_spelled_out(typeset, typed):
    assert words(typeset) == [typed]
    assert fold(typeset) == fold(typed)


@pytest.mark.parametrize("word", ["İzmir", "İZMİR", "I\u0307zmir", "İzmir".lower()])
def test_the_dotted_capital_lowers_to_a_plain_i(word):
    assert words(word) == ["izmir"]
    assert fold(word) == fold("izmir") == "IZMIR"


def test_folding_ignores_case_and_typing_but_keeps_words_apart():
    assert fold("L’e\u0301te\u0301") == fold("l'été") == "L'ÉTÉ"
    assert fold("Straße") == "STRASSE"
    assert fold("Kır") == fold("kır") != fold("kir")
    assert fold("nº") != fold("no")
    assert fold("ㅋㅠ") != fold("큐")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ㅋㅋ ㅋㅠ", ["\u110f\u110f", "큐"]),
        ("İyi iyi", ["i\u0307yi", "iyi"]),
        ("nº 1ª", ["no", "1a"]),
        ("น้ำ", ["\u0e19\u0e49\u0e4d\u0e32"]),
        ("“The ﬁn”—isn't o\xadpen! _Ａ_ 'x'", ["the", "fin", "isn't", "open", "a", "x"]),
    ],
)
def test_format_1_keeps_the_words_of_its_release(text, expected):
    assert spelling_format_1.words(text) == expected


@pytest.mark.parametrize("word", ["ㅋㅋ", "İyi", "น้ำ"])
def test_a_query_finds_a_word_of_either_format(word):
    assert {*words(word), *spelling_format_1.words(word)} <= set(spellings(word))
