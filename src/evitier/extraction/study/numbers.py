"""Whole numbers, in digits or in words."""

from evitier.text.patterns import lazy_regex

_UNITS = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: value for value, word in enumerate(_UNITS + _TEENS, 1)}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)} | {"fourty": 40}

WORDS = (*_VALUES, "hundred", "thousand")
_WORD = rf"(?:{'|'.join(sorted(WORDS, key=len, reverse=True))})"
_AFTER_HUNDRED = r"(?:(?<=hundred)|(?<=thousand))(?:,?[ -]and[ -]|,?[ -])?"
_AFTER_TENS = rf"(?<=ty)[ -]?(?=(?:{'|'.join(_UNITS)})\b)"
_IN_WORDS = rf"{_WORD}(?:(?:{_AFTER_HUNDRED}|{_AFTER_TENS}|[ -](?=hundred|thousand)){_WORD}){{0,7}}"
_IN_DIGITS = r"\d{1,3}(?:[, ]\d{3}){1,2}(?!\d)|\d{1,8}"
NUMBER = rf"(?:{_IN_DIGITS}|{_IN_WORDS})\b"
"""A pattern for lower-case text."""
_WORDS_IN = lazy_regex(_WORD)


def value_of(number: str) -> int:
    """The value of a match of `NUMBER`."""
    if number[0].isdigit():
        return int(number.replace(",", "").replace(" ", ""))
    thousands = rest = 0
    for word in _WORDS_IN.findall(number):
        if word == "thousand":
            thousands, rest = 1000 * max(rest, 1), 0
        else:
            rest = 100 * max(rest, 1) if word == "hundred" else rest + _VALUES[word]
    return thousands + rest
