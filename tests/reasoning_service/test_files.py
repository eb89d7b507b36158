import io
import json
from datetime import datetime

import openpyxl
import pytest

from reasoning_service.records.files import read_file
from tripgraph.errors import InvalidArgumentError

CLEAN = 'id,名称,level,price\n007,"Ada, the bold",3,1234.5\n012,李雷,,2\n'
RECORDS = [
    {"id": "007", "名称": "Ada, the bold", "level": 3, "price": 1234.5},
    {"id": "012", "名称": "李雷", "level": None, "price": 2},
]


def read(name, content, **options):
    loaded = read_file(name, content.encode() if isinstance(content, str) else content, **options)
    return [json.loads(text) for text in loaded.texts]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", "Our characters,,,\n,,,\n" + CLEAN + ",,,\n\n"),
        ("a.csv", "Exported:,today\n\n" + CLEAN),
        ("a.csv", CLEAN + "Total,,3,1236.5\n"),
        ("a.csv", f"```csv\n{CLEAN}```\n"),
        ("a.csv", CLEAN.replace("price\n", "price\n,,,(EUR)\n")),
        ("a.csv", CLEAN.replace(",3,", ",3E+00,")),
        ("a.csv", CLEAN.replace("1234.5", "１２３４．５")),
        ("a.csv", "id;名称;level;price\n007;Ada, the bold;3;1.234,5\n\n012;李雷;;2\n"),
        (
            "a.csv",
            'sep=;\nid ; 名称 ; level ; price\n="007"; "Ada, the bold"; 3; 1234.5\n012;李雷;;2,0\n'.replace("2,0", "2"),
        ),
        ("a.tsv", "id\t名称\tlevel\tprice\n007\tAda, the bold\t3\t1,234.50\n012\t李雷\t\t2\n"),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps({"npcs": RECORDS})),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_records(name, content):
    assert read(name, content) == RECORDS


def test_accents_read_alike_however_they_were_stored():
    files = {"a.csv": "name\nZoe\u0308\n", "a.json": '[{"name": "Zoe\u0308"}]'}
    files["a.xlsx"] = saved(workbook(people=[["name"], ["Zoe\u0308"]]))
    assert [read(name, content) for name, content in files.items()] == [[{"name": "Zo\xeb"}]] * 3


def test_gbk_needs_its_encoding_named():
    with pytest.raises(InvalidArgumentError, match=r"line 1.*--encoding gbk"):
        read("a.csv", CLEAN.encode("gbk"))
    assert read("a.csv", CLEAN.encode("gbk"), encoding="gbk") == RECORDS


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["007", "12"], ["007", "12"]),
        (["110101199003071234", "1"], ["110101199003071234", "1"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["+8613800138000", "12E3"], ["+8613800138000", "12E3"]),
        (["TRUE", "false"], [True, False]),
        (["NO", "null"], ["NO", "null"]),
        (["-1.50", "2"], [-1.5, 2]),
    ],
)
def test_a_column_is_typed_only_where_nothing_is_lost(cells, values):
    assert [row["x"] for row in read("a.csv", "\n".join(["x", *cells]))] == values


def test_a_figure_that_could_be_read_two_ways_stays_text_and_is_pointed_out():
    loaded = read_file("a.csv", b"name;price\na;1.234\n")
    assert json.loads(loaded.texts[0])["price"] == "1.234"
    assert "1.234 or 1234" in loaded.notes[0]


def test_a_stray_cell_among_figures_is_pointed_out():
    assert read_file("a.csv", b"id,price\n007,1\n008,n/a\n009,3\n").notes == [
        "The column 'price' stays text, since it holds 'n/a'."
    ]


def test_a_workbook_gives_what_its_cells_show():
    book = workbook(
        Data=[["Our characters"], [], ["id", "born", "share"], [7, datetime(2020, 1, 2), 0.1 + 0.2]], Empty=[]
    )
    book["Data"]["A4"].number_format = "000"
    assert read("a.xlsx", saved(book)) == [{"id": "007", "born": "2020-01-02", "share": 0.3}]


def test_one_of_several_sheets_must_be_named():
    content = saved(workbook(One=[["a"], [1]], Two=[["b"], [2]]))
    with pytest.raises(InvalidArgumentError, match="One, Two"):
        read("a.xlsx", content)
    assert read("a.xlsx", content, sheet="Two") == [{"b": 2}]
    assert read("a.xlsx", saved(workbook(Notes=[["Read me"]], Data=[["a", "b"], [1, 2]]))) == [{"a": 1, "b": 2}]


def test_markdown_gives_a_record_for_each_section():
    text = "Intro\n# Kyoto\n## Food\nTofu.\n```\n# no heading\n```\n\nSights\n---\nTemples.\n# Nara\nDeer."
    assert read("guide.md", text) == [
        {"title": "guide", "headings": [], "text": "Intro"},
        {"title": "Food", "headings": ["Kyoto", "Food"], "text": "Tofu.\n```\n# no heading\n```"},
        {"title": "Sights", "headings": ["Kyoto", "Sights"], "text": "Temples."},
        {"title": "Nara", "headings": ["Nara"], "text": "Deer."},
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "a,b\n1,2\n3,4,5\n", "Row 3 has '5' in column 3"),
        ("a.csv", "question\nWhy\nHello, world\nHow\n", "Row 3 has 'world' in column 2"),
        ("a.csv", "a,b,a\n1,2,3\n", "'a' twice"),
        ("a.csv", 'a,b\n1,"open\n2,3\n', "Row 2 has a quote"),
        ("a.csv", "a,b\n", "no records"),
        ("a.csv", "a,b\n1,2".encode("utf-16-le"), "utf-16"),
        ("a.json", '[{"a": 1},\n]', "line 2"),
        ("a.json", '[{"a": 1, "a": 2}]', "'a' twice"),
        ("a.json", '[{"a": NaN}]', "write null"),
        ("a.json", '[{"a": "\\ud800"}]', "half of a character"),
        ("a.json", "[1]", "Record 1 is not a JSON object"),
        ("a.json", '{"a":' * 40 + "1" + "}" * 40, "32 levels"),
        ("a.json", "[" * 100_000, "32 levels"),
        ("a.jsonl", '{"a": 1}\n{"a": }\n', "Line 2"),
        ("a.jsonl", "{}\n" * 200_001, "200,000 records"),
        ("a.xlsx", b"not a workbook", "not an xlsx"),
        ("a.xlsx", saved(workbook(S=[["a", "b"], [1, "=A2*2"]])), "B2 has no saved value"),
        ("a.doc", "a", "csv, tsv"),
    ],
    ids=lambda value: ascii(value)[:24] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_read_safely_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InvalidArgumentError) as refusal:
        read(name, content)
    assert cause in refusal.value.message
