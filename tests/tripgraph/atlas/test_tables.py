from pathlib import Path

from tripgraph.atlas import load

TABLES = Path(__file__).parents[3] / "tools" / "atlas" / "tables"


def test_the_data_file_was_rebuilt_after_the_last_edit_of_the_tables():
    lines = [line for path in TABLES.glob("places_*.txt") for line in path.read_text(encoding="utf-8").splitlines()]
    rows = [[*line.split("|"), ""] for line in lines if line[:1].isdigit()]
    assert len(rows) > 2000
    for fame, english, chinese, aliases, *_ in rows:
        for name in filter(None, [english, chinese, *aliases.split(",")]):
            readings = {(chinese and entry.name_zh, round(entry.fame * 10, 1)) for entry in load().named(name)}
            assert (chinese, float(fame)) in readings, name
