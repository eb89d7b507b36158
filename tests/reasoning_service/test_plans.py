import itertools
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reasoning_service.transactions.checks import check_definition
from reasoning_service.transactions.combining import choose, rows_at
from reasoning_service.transactions.definition_files import read_definition
from reasoning_service.transactions.plans import Plan, parameters_for
from reasoning_service.transactions.views import Source
from tests.reasoning_service.harness import definition
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.definition_pb2 import Combine

DATA = {
    "npcs": [
        {
            "id": "007",
            "name": "Ada",
            "level": 5,
            "guild": 1,
            "stats": {"wit": 9, "grit": 2},
            "名号": "智者",
            "tags": ["a"],
        },
        {"id": "008", "name": "Bo", "level": None, "guild": 2, "stats": {"wit": 1}},
        {"id": "009", "name": "Cy", "level": 2, "guild": 9, "stats": {"wit": 4}},
    ],
    "guilds": [{"id": "1", "title": "Tide"}, {"id": "2", "title": "Lamp"}],
    "scenes": [{"place": "inn", "priority": 1}, {"place": "dock", "priority": 7}],
    "worlds": [{"name": "Saltmere", "founded-at": 3}],
}
SCENES, WORLDS = {"view": "scene", "collection": "scenes"}, {"view": "world", "collection": "worlds"}
GUILD = {"collection": "guilds", "name": "g", "field": "guild", "equals": "id"}


def npcs(**fields):
    return {"view": "npc", "collection": "npcs", **fields}


def prompts(*queries, template="{{ npc.name }}", given_json="", key="", **fields):
    made = definition(queries=list(queries), template=template, **fields)
    check_definition(made)

    def fetch(name):
        return Source([(number, json.dumps(record)) for number, record in enumerate(DATA[name], 1)])

    return [prompt.text for prompt in Plan(made, fetch, parameters_for(made, given_json), key, 0).prompts("m")]


def test_views_are_crossed_in_order_and_each_combination_sees_the_singletons():
    rule = {"cross": ["scene", "npc"], "singletons": ["world"]}
    template = "{{ world.name }} {{ scene.place }} {{ npc.name }}"
    assert prompts(npcs(filter="level > 0"), SCENES, WORLDS, template=template, combine=rule) == [
        "Saltmere inn Ada",
        "Saltmere inn Cy",
        "Saltmere dock Ada",
        "Saltmere dock Cy",
    ]


@pytest.mark.parametrize(
    ("expression", "names"),
    [
        ("level >= 2.5", ["Ada"]),
        ("level == null", ["Bo"]),
        ('id == "007" || name.startsWith("C")', ["Ada", "Cy"]),
        ("stats.grit > 1", ["Ada"]),
        ("stats.grit == null", ["Bo", "Cy"]),
        ("has(stats.grit)", ["Ada"]),
        ('名号 == "智者"', ["Ada"]),
        ('row["名号"] == null', ["Bo", "Cy"]),
        ('tags.exists(tag, tag == "a")', ["Ada"]),
        ('name != "名号 x.y"', ["Ada", "Bo", "Cy"]),
    ],
)
def test_a_filter_keeps_the_rows_for_which_it_holds(expression, names):
    assert prompts(npcs(filter=expression)) == names


def test_only_selected_fields_reach_the_template():
    assert (
        prompts(npcs(select=["name", "stats.wit"]), template="{{ npc }}")[0] == '{"name": "Ada", "stats": {"wit": 9}}'
    )


def test_joins_attach_one_record_or_all_that_match():
    assert prompts(npcs(joins=[GUILD], filter='g.title != "Lamp"'), template="{{ npc.g.title }}") == ["Tide"]
    kept = npcs(joins=[GUILD | {"many": True, "keep_unmatched": True}])
    assert prompts(kept, template="{{ npc.g | length }}") == ["1", "1", "0"]


def test_parameters_and_a_subject_reach_filters_and_templates():
    rivals = npcs(filter="id != subject.id && stats.wit >= params.wit")
    template = "{{ subject.name }} meets {{ npc.name }} ({{ params.tone }})"
    fields = {"subject": "npcs", "parameters": {"wit": None, "tone": "dry"}, "given_json": '{"wit": 2}'}
    for key in ("007", "Ada", "#1"):
        assert prompts(rivals, template=template, key=key, **fields) == ["Ada meets Cy (dry)"]


def test_a_gathered_view_is_one_list_which_a_template_cannot_change_for_later_items():
    template = "{% set _ = scene.pop() %}{{ scene | map(attribute='place') | join }}"
    assert prompts(npcs(), SCENES | {"gather": True}, template=template) == ["inn"] * 3


def test_data_is_printed_as_it_is_and_an_empty_field_as_nothing():
    template = "<{{ npc.名号 }}|{{ npc.tags }}|{{ npc.level | default(0) }}{{ npc.stats.grit | default }}>"
    assert prompts(npcs(), template=template)[:2] == ['<智者|["a"]|52>', "<||0>"]


@pytest.mark.parametrize(
    ("queries", "fields", "cause"),
    [
        ([npcs(filter="levle > 1")], {}, "Did you mean 'level'"),
        ([npcs(filter="stats.luck > 1")], {}, "stats.luck"),
        ([npcs(filter='row["名字"] == 1')], {}, "名字"),
        ([npcs(filter="name > 1")], {}, 'row 1 (name is "Ada")'),
        ([npcs(filter="id != 7")], {}, "compares id with a number, but in row 1 it is text"),
        ([npcs(filter="level = 1")], {}, "can't be read"),
        ([npcs(filter="level")], {}, "true or false"),
        ([npcs(filter="tags.all(a, tags.all(b, a == b))")], {}, "without end"),
        ([npcs(select=["nmae"])], {}, "Did you mean 'name'"),
        ([npcs(select=["level"])], {}, "npc.name"),
        ([npcs()], {"template": "{{ npcs.name }}"}, "Did you mean 'npc'"),
        ([npcs()], {"template": "{% if false %}{{ npc.nope }}{% endif %}x"}, "npc.nope"),
        ([npcs()], {"template": "{{ npc.level }} {{ npc.stats.grit }}"}, "item 2: it has no npc.stats.grit."),
        ([npcs(joins=[GUILD | {"keep_unmatched": True}])], {"template": "{{ npc.g.title }}"}, "no npc.g.title."),
        ([WORLDS | {"filter": "founded-at > 1"}], {"template": "x"}, 'as row["founded-at"]'),
        ([WORLDS], {"template": "{{ world.founded-1 }}"}, 'as world["founded-at"]'),
        ([npcs()], {"template": "Greet {npc.name}"}, "write {{npc.name}}, not {npc.name}"),
        ([npcs()], {"template": "{{ npc.name "}, "line 1"),
        (
            [npcs()],
            {"template": "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"},
            "steps",
        ),
        ([npcs()], {"template": "{{ 'x' * 999999 }}"}, "400,000 characters"),
        ([npcs()], {"template": "{% include '/etc/hostname' %}"}, "item 1"),
        ([npcs(), SCENES], {"combine": {"singletons": ["scene"]}}, "exactly one row, but has 2"),
        ([npcs(), SCENES], {"combine": {"cross": ["npc"]}}, "neither"),
        ([npcs()], {"combine": {"cross": ["nope"]}}, "'nope'"),
        ([npcs()], {"combine": {"strategy": "priority"}}, "needs the field 'priority'"),
        ([npcs()], {"parameters": {"tone": None}}, "must give it"),
        ([npcs()], {"given_json": '{"tone": 1}'}, "'tone'"),
        ([npcs()], {"subject": "npcs"}, "needs a subject"),
        ([npcs()], {"limits": {"max_cost_usd": "NaN"}}, "max_cost_usd"),
        ([npcs()], {"limits": {"concurrency": 0}}, "concurrency"),
        ([npcs()], {"output_schema": {"type": "objet"}}, "output_schema"),
        ([npcs()], {"output_schema": {"$ref": "other.json"}}, "not part of it"),
    ],
)
def test_a_fault_in_a_definition_is_named(queries, fields, cause):
    with pytest.raises(InvalidArgumentError) as refusal:
        prompts(*queries, **fields)
    assert cause in refusal.value.message


def test_priority_sampling_takes_the_best_rows_first():
    rule = {"strategy": "priority_sampling", "max_combinations": 4}
    template = "{{ scene.place }} {{ npc.name }}"
    assert prompts(npcs(), SCENES, template=template, combine=rule) == ["dock Ada", "dock Bo", "dock Cy", "inn Ada"]


@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4), min_size=1, max_size=3), st.booleans())
def test_priority_order_is_that_of_the_sorted_product(priorities, lower):
    sizes = [len(values) for values in priorities]
    places = choose(Combine(strategy="STRATEGY_PRIORITY_SAMPLING", prefer_lower=lower), sizes, priorities, 0)
    sums = [sum(values[row] for values, row in zip(priorities, rows_at(at, sizes), strict=True)) for at in places]
    assert len(set(places)) == len(places)
    assert sums == sorted(map(sum, itertools.product(*priorities)), reverse=not lower)


@pytest.mark.parametrize(
    "strategy", ["STRATEGY_CROSS_PRODUCT", "STRATEGY_RANDOM_SAMPLING", "STRATEGY_PRIORITY_SAMPLING"]
)
def test_sampling_a_trillion_combinations_is_seeded_and_never_builds_them(strategy):
    sizes, priorities = [1000] * 4, [list(range(1000))] * 4
    started = time.thread_time()
    places = choose(Combine(strategy=strategy), sizes, priorities, 0)
    assert time.thread_time() - started < 1
    assert len(set(places)) == 1000 and places == choose(Combine(strategy=strategy), sizes, priorities, 0)
    five, ten = (set(choose(Combine(strategy=strategy), sizes, priorities, count)) for count in (5, 10))
    assert five < ten < set(places)


def test_another_seed_draws_another_sample():
    assert choose(Combine(seed=1), [10**6], [()], 0) != choose(Combine(seed=2), [10**6], [()], 0)


def test_a_definition_file_keeps_its_values_as_they_were_typed():
    text = "name: no\nqueries: [{view: a, file: d/a.csv}]\nlimits: {max_cost_usd: 0.10}\n"
    text += "parameters: {id: 007, n: 3, on: no}"
    made, files = read_definition(("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert (made.name, made.limits.max_cost_usd) == ("no", "0.10")
    assert json.loads(made.parameters_json) == {"id": "007", "n": 3, "on": "no"}
    assert files == {made.queries[0].collection: "d/a.csv"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "name: a\nlimits: {max_cost: 1}",
            "Line 2: limits has the key 'max_cost', which is unknown. Did you mean",
        ),
        ("name: a\nname: b", "Line 2: the definition has the key 'name' twice"),
        ("template: {{ npc.name }}", "Put quotes"),
        ("limits:\n\tconcurrency: 1", "Indent with spaces"),
        ("limits: {concurrency: many}", "a whole number"),
        ("", "empty"),
        ("queries: [{view: a, file: a.csv}]", "needs a name"),
        ("parameters: &a {x: *a}", "too"),
    ],
)
def test_a_fault_in_a_definition_file_is_named(text, cause):
    with pytest.raises(InvalidArgumentError) as refusal:
        read_definition(text.encode())
    assert cause in refusal.value.message
