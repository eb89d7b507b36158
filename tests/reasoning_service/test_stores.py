import json
import subprocess
from decimal import Decimal

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from grpc import StatusCode

from reasoning_service.app import MIGRATIONS
from reasoning_service.storage.schema import SERVICE, metadata
from tests.reasoning_service.harness import definition
from tripgraph.database import Database
from tripgraph.errors import TripgraphError
from tripgraph.settings import Settings
from tripgraph.v1.run_pb2 import RUN_STATE_COMPLETED


def refusal(call, **fields):
    with pytest.raises(TripgraphError) as refused:
        call(**fields)
    return refused.value.code


def records(owner, name, **fields):
    return {record.number: json.loads(record.json) for record in owner.ListRecords(name=name, **fields).records}


def test_the_migrations_give_the_schema_and_every_table_has_an_owner(home, database_url):
    database = Database(Settings(home=home, database_url=database_url), SERVICE)
    database.migrate(MIGRATIONS)
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": f"{SERVICE}_schema_version"})
        assert compare_metadata(context, metadata) == []
    database.close()
    assert all("owner" in table.c for table in metadata.tables.values())


def test_records_are_added_replaced_deleted_filtered_and_paged(owner_on_each):
    owner, big = owner_on_each, 2**70
    owner.load("角色", [{"n": 1}, {"n": 2}, {"n": 3}])
    assert owner.CreateRecord(name="角色", json=f'{{"n": 4, "名": {big}}}').number == 4
    owner.UpdateRecord(name="角色", number=1, json='{"n": 10}')
    owner.DeleteRecord(name="角色", number=2)
    assert records(owner, "角色") == {1: {"n": 10}, 3: {"n": 3}, 4: {"n": 4, "名": big}}
    token = owner.ListRecords(name="角色", filter="n > 3", page_size=1).next_page_token
    assert list(records(owner, "角色", filter="n > 3", page_token=token)) == [4]
    assert records(owner, "角色", page_token="9" * 18) == {}
    (listed,) = owner.ListCollections().collections
    assert (listed.record_count, listed.fields) == (3, ["n", "名"])
    assert refusal(owner.DeleteRecord, name="角色", number=2) == StatusCode.NOT_FOUND
    assert refusal(owner.GetCollection, name="a\0b") == StatusCode.NOT_FOUND


def test_importing_again_replaces_a_collection_whole_or_not_at_all(owner_on_each):
    owner_on_each.load_things(3)
    broken = {"name": "things", "file_name": "a.jsonl", "content": b'{"n": 7}\n{"n": oops}'}
    assert refusal(owner_on_each.ImportCollection, **broken) == StatusCode.INVALID_ARGUMENT
    assert len(records(owner_on_each, "things")) == 3
    owner_on_each.load("things", [{"m": 1}])
    assert records(owner_on_each, "things") == {1: {"m": 1}}


def test_an_upload_past_the_limit_or_under_a_kept_name_is_refused(owner):
    for name, content in (("big", b" " * (32 * 2**20 + 1)), ("trip.days", b"{}"), ("a/b", b"{}")):
        assert (
            refusal(owner.ImportCollection, name=name, file_name="a.json", content=content)
            == StatusCode.INVALID_ARGUMENT
        )


def test_each_change_to_a_definition_is_a_new_version_which_a_run_names(owner_on_each, mock):
    owner = owner_on_each
    owner.load_things(1)
    assert owner.CreateDefinition(definition=definition()).version == 1
    assert refusal(owner.CreateDefinition, definition=definition()) == StatusCode.ALREADY_EXISTS
    assert owner.UpdateDefinition(name="plain", definition=definition()).version == 1
    assert owner.UpdateDefinition(name="plain", definition=definition(template="New"), version=1).version == 2
    assert refusal(owner.UpdateDefinition, name="plain", definition=definition(), version=1) == StatusCode.ABORTED
    assert [each.version for each in owner.ListDefinitionVersions(name="plain").definitions] == [2, 1]
    assert [each.template for each in owner.ListDefinitions().definitions] == ["New"]
    run = owner.finish(owner.CreateRun(definition="plain", version=1))
    assert (run.version, mock.calls[0].prompt) == (1, "Thing 1")
    owner.DeleteDefinition(name="plain")
    assert refusal(owner.GetRun, id=run.id) == refusal(owner.GetDefinition, name="plain") == StatusCode.NOT_FOUND


def test_another_owner_finds_nothing_and_reuses_nothing(new_owner_on_each, mock):
    first, second = new_owner_on_each(), new_owner_on_each()
    first.load_things(2)
    run = first.run()
    for rpc in (
        "GetRun",
        "WatchRun",
        "PauseRun",
        "ResumeRun",
        "CancelRun",
        "RetryRun",
        "DeleteRun",
        "ListItems",
        "ExportRun",
    ):
        assert refusal(getattr(second, rpc), id=run.id) == StatusCode.NOT_FOUND
    assert refusal(second.ListRecords, name="things") == refusal(second.start) == StatusCode.NOT_FOUND
    second.load_things(2)
    own = second.run()
    assert (own.metrics.reused, mock.count) == (0, 4)
    assert refusal(second.CompareRuns, id=own.id, other_id=run.id) == StatusCode.NOT_FOUND
    assert [each.id for each in second.ListRuns().runs] == [own.id]


def test_a_claim_moves_everything_or_nothing(new_owner_on_each):
    first, second = new_owner_on_each(), new_owner_on_each()
    first.load_things(2)
    run = first.run()
    second.load_things(1)
    assert refusal(second.Claim, previous_owner=first.name) == StatusCode.ALREADY_EXISTS
    second.DeleteCollection(name="things")
    second.Claim(previous_owner=first.name)
    assert len(second.lines(run)) == second.run().metrics.reused == 2
    assert not first.ListRuns().runs and not first.ListCollections().collections


def test_charges_stop_at_the_ceiling(new_owner_on_each):
    owner = new_owner_on_each(ceiling=Decimal(1))
    assert owner.Charge(amount_usd="0.75").spent_usd == "0.75"
    assert refusal(owner.Charge, amount_usd="0.26") == StatusCode.RESOURCE_EXHAUSTED
    assert owner.Charge(amount_usd="-0.5").spent_usd == "0.25"
    assert owner.Charge(amount_usd="-5").spent_usd == "0"


def files_holding(words, folder):
    """In a process of its own, since closing an SQLite file here would drop this process's locks on it."""
    return subprocess.run(["grep", "-rl", words, folder], capture_output=True).stdout.splitlines()


def test_purging_a_trip_leaves_none_of_its_words_on_disk(new_owner, owner, mock):
    words = "a rare allergy to quinces"
    sources = {"records_json": {"trip.limits": json.dumps([{"n": words}])}, "conversation_ids": ["trip-1"]}
    run = owner.run({"trip_sources": sources}, queries=[{"view": "thing", "collection": "trip.limits"}])
    assert run.state == RUN_STATE_COMPLETED
    new_owner().PurgeTrips(conversation_ids=["trip-1"])
    assert words in owner.export(run) and files_holding(words, new_owner.home)
    owner.PurgeTrips(conversation_ids=["trip-1"])
    assert refusal(owner.GetRun, id=run.id) == StatusCode.NOT_FOUND
    assert not files_holding(words, new_owner.home)
