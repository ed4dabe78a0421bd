import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym.answers.objects import last_object, whole_number
from certigym.errors import Unreadable

GOOD = '{"S1": 1, "S2": 2}'
DRAFT = '{"S1": 9, "S2": 9}'


def read(text):
    return last_object(text, {"s1", "s2"}, "a scene")


def test_a_key_in_a_font_is_read_although_it_is_valid_json_as_it_stands():
    assert read(r'{"\text{S1}": 1, "\text{S2}": 2}') == {"s1": 1, "s2": 2}


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"<answer>{GOOD}</answer>",
        rf"\boxed{{{GOOD}}}",
        f"{DRAFT} or rather {GOOD}",
        r'\boxed{\{\text{"S1"}: 1, \text{"S2"}: 2\}}',
        DRAFT + r' \[\boxed{\{"S1": 1, "S2": 2\}}\]',
        DRAFT + r' $\left\{ "S1":\ 1,\; "S2":~2 \right\}$',
        DRAFT + r' \boxed{\texttt{\{"S1": 1, "S2": 2\}}}',
        DRAFT + r' \boxed{\{\text{"S1": 1}, \text{"S2": 2}\}}',
        DRAFT + r' \boxed{\{"\text{S1}": 1, "\text{S2}": 2\}}',
        DRAFT + r' \boxed{\lbrace "S1": 1, "S2": 2 \rbrace}',
        DRAFT + r' \boxed{\{\begin{aligned} &"S1": 1, \\ &"S2": 2 \end{aligned}\}}',
        f'{GOOD} Day one holds {{S1, S2}}, or {{"S1", "S2"}}; see {{"note": 1}}',
        f'{GOOD} so "S1": 1 holds',
        f'{{"plan": {GOOD}}}',
        GOOD + r' \boxed{\text{done for S1: 2}} \textbf{S1:} \text{S2}: {"a": ["S1: x", "S2"]}',
        f'{{"plan": {GOOD}, "note": "a }} and {{S1: 3}}"}}',
        f'{{"S1": 1, "S2 ... no. {GOOD} "done"',
        f'{{"S1": 1, oops {GOOD} where "S1": 1',
        f'He said "{{ and it\'s }} }} {{ {GOOD} "ok"',
        f'\\left\\{{ x: 1 {GOOD} so "S1": 1 holds',
        '{" s1 ": 1, "\\u00532": 2} "ok"',
        '{\r\n\t"S1" : 1 ,\r\n\t"S2" : 2\r\n}',
    ],
)
def test_the_last_answer_is_found(text):
    assert read(text) == {"s1": 1, "s2": 2}


@pytest.mark.parametrize(
    "broken",
    [
        '{"S1": 1, "S2',
        '{"S1"',
        '{"S1": 1, "S2": 2',
        '{"S1": 1, "S2": 2,}',
        '{"S1": 1 "S2": 2}',
        '{"S1": 1, ...}',
        '{"note": "x", "S1": ',
        '{ // final\n "S1": 1, "S2": 2}',
        "{'S1': 1, 'S2': 2}",
        "{S1: 1, S2: 2}",
        '{note: "x", S1: 1}',
        "{ // final\n S1: 1}",
        "{**S1**: 1}",
        r"{\"S1\": 1, \"S2\": 2}",
        r'\boxed{\{"S1": 1, "S2": 2',
        r'\boxed{\{"S1": 1, "S2": \cancel{2}\}}',
        r"\boxed{\{S1: 1, S2: 2\}}",
        '{"S1"=1}',
        '{"S1" "D1"}',
        '{"S1: 1}',
        '{"S1',
        "{\u201cS1\u201d: 1, \u201cS2\u201d: 2}",
        '{"S1": 1, "S1": 1}',
        '{"S1": 1, "s1": 1}',
        '{"S1": NaN}',
        '{"S1": -Infinity}',
        '{"S1": 1e99999999999999999999999}',
        '{"S1": "\x00"}',
        '{"S1": ' + "9" * 5000 + "}",
        '{"S1": ' + "[" * 100_000 + "]" * 100_000 + "}",
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_broken_last_answer_never_falls_back_to_a_draft(broken):
    with pytest.raises(Unreadable):
        read(f"{GOOD} or rather {broken}")


def test_names_survive_their_latex():
    names = {"a_b": 1, "r&d": 2, "x & y": 3}
    draft = json.dumps(dict.fromkeys(names, 9))
    assert last_object(draft + r' \{"a\_b": 1\}', names, "a name") == {"a_b": 1}
    assert last_object(r'\{\text{"a\_b"}: 1, "R\&D": 2, "x & y": 3\}', names, "a name") == names


def test_an_object_that_holds_a_draft_is_the_answer():
    assert read(f'{{"draft": {DRAFT}, "S1": 1}}')["s1"] == 1
    assert read(f'{{"S1": 1, "draft": {DRAFT}}}')["s1"] == 1
    with pytest.raises(Unreadable, match="unfinished"):
        read(f'{{"draft": {DRAFT}, "S1": ')


@given(st.text("{}[]\"':,\\ \nS12a"), st.dictionaries(st.sampled_from("abc"), st.text()))
def test_any_text_before_an_answer_leaves_it_alone(before, notes):
    answer = {**notes, "s1": 1}
    assert read(f"{before}\n{json.dumps(answer)}") == answer
    assert read(f'{before}\n{json.dumps(answer)} "quoted"') == answer


@pytest.mark.parametrize("value", [12, Decimal("12.0"), Decimal("1.2e1"), "12", " 12 ", "12.0"])
def test_spellings_of_a_whole_number(value):
    assert whole_number(value) == 12


@pytest.mark.parametrize(
    "value",
    [
        True,
        None,
        [12],
        "1_2",
        "\u0661\u0662",
        "12.5",
        10**40,
        Decimal("12.5"),
        Decimal("12.000000000000000000000000000000001"),
        Decimal("1e999999999"),
        Decimal("1e-999999999"),
    ],
)
def test_other_values_are_no_number(value):
    assert whole_number(value) is None
