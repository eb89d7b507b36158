"""Concepts, motifs and contexts."""

from tests.graph_service.trips import HIKING, KNEE, graph_of, italy, limit, link, live, notes, place, state_of, wish
from tripgraph import keys
from tripgraph.v1 import graph_pb2 as pb

KNEE_ON_HIKING = "“Mobility: bad knee” constrains “Wish: hiking”"


def statuses(state):
    return {motif.title: motif.status for motif in graph_of(state).motifs}


def calm():
    state = italy()
    del state.conflicts[:]
    return state


def test_a_concept_gathers_the_nodes_and_words_of_one_meaning():
    graph = graph_of(italy())
    nodes, concepts = live(graph), {concept.title: concept for concept in graph.concepts}
    budget, rome = concepts["Budget: CN¥30,000"], place("Rome")["id"]
    assert budget.node_ids == [nodes[key].id for key in (keys.BUDGET, keys.SPENT, keys.REMAINING)]
    assert budget.locked and budget.evidence == ["budget 30000"]
    assert concepts["Rome"].node_ids == [nodes[keys.destination(rome)].id, nodes[keys.stay(rome)].id]


def test_a_motif_is_active_conflicted_uncertain_or_disabled():
    assert statuses(calm())[KNEE_ON_HIKING] == pb.MOTIF_STATUS_ACTIVE
    assert statuses(italy())[KNEE_ON_HIKING] == pb.MOTIF_STATUS_CONFLICTED
    unsure, paused = calm(), italy()
    unsure.constraints[0].evidence.confidence = 0.5
    paused.annotations.paused_keys.append(HIKING)
    assert statuses(unsure)[KNEE_ON_HIKING] == pb.MOTIF_STATUS_UNCERTAIN
    assert statuses(paused)[KNEE_ON_HIKING] == pb.MOTIF_STATUS_DISABLED


def test_a_conflict_is_a_motif_of_its_concepts():
    assert statuses(italy("zh"))["“偏好：徒步登山”与“行动：膝盖不好”冲突"] == pb.MOTIF_STATUS_CONFLICTED
    own = state_of(annotations={"notes": notes("a", "b"), "links": [link("note:1-1", "note:1-2", "conflicts_with")]})
    assert statuses(own) == {"“a” conflicts with “b”": pb.MOTIF_STATUS_CONFLICTED}


def test_a_limit_reaches_over_two_steps():
    state = state_of(
        constraints=[limit("religion", "Muslim"), limit("diet", "halal")], preferences=[wish("food", "food")]
    )
    assert "“Religion: Muslim” constrains “Diet: halal”, and so “Wish: local food”" in statuses(state)


def test_an_anchor_is_a_place_and_no_motif():
    assert not any("lift" in title for title in statuses(italy()))


def test_each_destination_has_a_context_with_what_bears_on_it():
    state = italy()
    state.destinations[1].ClearField("days")
    state.annotations.links.add(source_key=HIKING, target_key=keys.destination(state.destinations[1].id))
    graph = graph_of(state)
    titles = {concept.id: concept.title for concept in graph.concepts}
    trip, rome, florence = graph.contexts
    assert set(trip.concept_ids) == set(titles) and len(trip.motif_ids) == len(graph.motifs)
    assert [titles[concept] for concept in rome.concept_ids] == ["Rome", "From Shanghai", "See: Colosseum"]
    assert (len(rome.motif_ids), rome.open_questions) == (2, [])
    assert f"c-{live(graph)[KNEE].id}" in florence.concept_ids
    assert (
        florence.open_questions
        == trip.open_questions
        == ["Hiking is hard on a bad knee.", "How many days in Florence?"]
    )
