import csv
import io
import json

import pytest

from tests.support.mock_model import Answer
from tripgraph.errors import TripgraphError

SCHEMA = {"type": "object", "properties": {"mood": {"type": "string"}, "score": {"type": "integer"}}}


@pytest.fixture
def moods(owner, mock):
    def answer(call):
        n = int(call.prompt.split()[1])
        return Answer(refusal="No.") if n == 6 else json.dumps({"mood": "平静" if n % 2 else "wary", "score": -n})

    mock.script = answer
    owner.load_things(6)
    return owner.run(output_schema=SCHEMA)


def numbers(owner, run, **fields):
    return [item.number for item in owner.ListItems(id=run.id, **fields).items]


def test_items_are_filtered_by_output_input_and_state(owner, moods):
    assert numbers(owner, moods, filter='output.mood == "wary" && inputs.thing.n > 2') == [4]
    assert numbers(owner, moods, state="ITEM_STATE_FAILED") == [6]
    assert numbers(owner, moods, page_token=owner.ListItems(id=moods.id, page_size=4).next_page_token) == [5, 6]
    assert [line["number"] for line in owner.lines(moods, filter="output.score < -3")] == [4, 5]
    with pytest.raises(TripgraphError, match="Did you mean 'mood'"):
        numbers(owner, moods, filter='output.mod == "wary"')


def test_each_group_comes_with_the_filter_that_lists_it(owner, moods):
    groups = owner.GroupItems(id=moods.id, field="mood").groups
    assert [(json.loads(group.value_json), group.count) for group in groups] == [("平静", 3), ("wary", 2)]
    assert [numbers(owner, moods, filter=group.filter) for group in groups] == [[1, 3, 5], [2, 4]]


def test_a_csv_cell_that_starts_like_a_formula_stays_text(owner, mock):
    mock.script = Answer('{"mood": " @SUM(A1)", "score": -3}')
    owner.load("things", [{"n": "=1+1"}])
    (row,) = csv.DictReader(io.StringIO(owner.export(owner.run(output_schema=SCHEMA), format="csv")))
    assert (row["thing.n"], row["output.mood"], row["output.score"]) == ("'=1+1", "' @SUM(A1)", "-3")


def test_long_outputs_come_in_pages_and_pieces_that_a_default_client_takes(owner, mock):
    mock.script = Answer("长" * 200_000)
    owner.load_things(9)
    run = owner.run()
    assert owner.ListItems(id=run.id).next_page_token
    assert [line["number"] for line in owner.lines(run)] == list(range(1, 10))
    assert owner.export(run, format="csv").count("thing.n") == 1


def test_two_versions_are_compared_by_their_records_and_not_their_positions(owner, mock):
    owner.load_things(3)
    first = owner.run()
    owner.load("things", [{"n": n} for n in (0, 3, 2)])
    second = owner.run(template="Thing {{ thing.n }}{{ '!' if thing.n == 3 else '' }}")
    comparison = owner.CompareRuns(id=first.id, other_id=second.id)
    assert (second.version, comparison.same, comparison.different, comparison.unpaired) == (2, 1, 1, 2)
    assert [(pair.item.number, pair.other.number, pair.same) for pair in comparison.pairs] == [
        (1, 0, False),
        (2, 3, True),
        (3, 2, False),
        (0, 1, False),
    ]
    assert len(owner.CompareRuns(id=first.id, other_id=second.id, differences_only=True).pairs) == 3
