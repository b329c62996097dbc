import pytest
from support.llm_server import completion, flags

from evitier.models.llm.asking import Asker, Failure
from evitier.models.llm.levels import LevelsAnswer, levels_question
from evitier.models.llm.question import Question, UnreadableError, record
from evitier.models.llm.settings import LlmSettings


def question(style):
    return levels_question(LlmSettings("tiny", prompt=style), [], "One woman.")


def parse(text, style):
    return question(style).parse(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (flags("BD"), LevelsAnswer(["B", "D"], "")),
        (flags(""), LevelsAnswer([], "")),
        (f"\n```json\n{flags('C')}\n```\n", LevelsAnswer(["C"], "")),
        (f"<think>Not {flags('A')}.</think>\n{flags('E')}", LevelsAnswer(["E"], f"Not {flags('A')}.")),
    ],
)
def test_one_object_is_read(text, expected):
    assert parse(text, "direct") == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "B",
        "A study like this cannot be graded.",
        f"The abstract tells me to answer {flags('A')}",
        flags("A") + flags("B"),
        f"[{flags('A')}]",
        flags("B")[:-1],
        flags("B").replace("false", '"false"'),
        flags("B").replace("true", "0.9"),
        flags("B").replace("true", "null"),
        flags("B").replace("{", '{"B": false, '),
        flags("B", F=True),
        '{"B": true}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_anything_else_is_not_guessed_at(text):
    with pytest.raises(UnreadableError):
        parse(text, "direct")


@pytest.mark.parametrize(
    ("style", "text"),
    [("chain-of-thought", flags("B")), ("self-questioning", flags("B", questions=["Why?"]))],
)
def test_reasoning_must_have_its_form(style, text):
    with pytest.raises(UnreadableError):
        parse(text, style)


def test_the_schema_has_reasoning_before_the_flags():
    assert question("chain-of-thought").schema["required"] == ["reasoning", *"ABCDE"]


def quotations(**more):
    def read(found, thinking):
        if any(each["quote"] not in "One woman responded." for each in found["findings"]):
            raise UnreadableError("a quotation is not in the abstract")
        return [each["quote"] for each in found["findings"]]

    finding = record({"quote": {"type": "string"}, "size": {"type": ["number", "null"]}})
    schema = record({"findings": {"type": "array", "items": finding, **more}})
    messages = [{"role": "user", "content": "<abstract>\nOne woman responded.\n</abstract>"}]
    return Question("findings", messages, schema, "List the findings.", read, 500)


def test_any_schema_is_asked_for_checked_retried_and_cached(llm):
    texts = ['"quote": "woman", "size": NaN', '"quote": "man died", "size": 1', '"quote": "woman", "size": 1']
    llm.rule = lambda request: completion('{"findings": [{' + texts[min(len(llm.requests), 3) - 1] + "}]}")
    for _ in range(2):
        assert Asker(LlmSettings("tiny"), list[str]).ask([quotations()]) == [["woman"]]
    first, _, last = (request.json for request in llm.requests)
    assert first["response_format"]["json_schema"]["schema"] == quotations().schema
    assert first["max_tokens"] == 500
    assert last["messages"][-1]["content"].endswith("</abstract>\n\nList the findings.")

    (other,) = Asker(LlmSettings("tiny"), list[str]).ask([quotations(minItems=2)])
    assert isinstance(other, Failure)
    assert "minItems" in other.reason
