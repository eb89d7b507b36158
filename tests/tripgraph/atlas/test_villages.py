import pytest

from tripgraph.atlas import Trust, load


def test_a_village_is_known_by_name_and_id_and_lies_in_its_areas():
    atlas = load()
    village = atlas.named("coniston")[0]
    assert atlas.get(village.id) == village
    assert atlas.full_name(village.id, "en") == "Coniston, United Kingdom"
    assert all(atlas.contains(area, village.id) for area in ("gb/lake-district", "gb", "europe"))


def test_villages_come_after_their_larger_namesakes_and_are_not_sought_in_text():
    atlas = load()
    ids = [entry.id for entry in atlas.named("Ely")]
    assert ids.index("gb/ely") < ids.index("us/minnesota/ely")
    assert atlas.find("a week in Munising") == []


@pytest.mark.parametrize(
    ("text", "name"),
    [("port fairy in May", "port fairy"), ("Munising, then home", "Munising"), ("mobile next week", "mobile")],
)
def test_the_longest_name_at_a_position_is_found_however_unlikely(text, name):
    assert text[: load().end_of_name(text, 0)] == name


def test_words_that_name_no_place_have_no_end_and_no_trust():
    atlas = load()
    assert atlas.end_of_name("zorbleton bay", 0) is atlas.trust("zorbleton") is None
    assert atlas.trust("Munising") is Trust.WITH_CUE
