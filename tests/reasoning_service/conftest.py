from contextlib import ExitStack
from functools import partial

import pytest

from tests.reasoning_service.harness import Owner
from tests.support.mock_model import MockModel, echo
from tripgraph.settings import Settings
from tripgraph_cli.connection import _in_thread
from tripgraph_cli.hosting import inner_services


@pytest.fixture(scope="session")
def shared_mock():
    with MockModel() as mock:
        yield mock


@pytest.fixture
def mock(shared_mock):
    """The model of the shared services, with nothing scripted or recorded yet."""
    shared_mock.script, shared_mock.latency = echo, 0
    shared_mock.forget()
    return shared_mock


@pytest.fixture(scope="session")
def services(shared_mock, tmp_path_factory, request):
    """Starts one reasoning service for each kind of database on first use, and gives what makes its owners."""
    started = {}
    with ExitStack() as stack:

        def owners(kind):
            if kind not in started:
                settings = Settings(
                    home=tmp_path_factory.mktemp("reasoning"),
                    database_url=request.getfixturevalue("postgres").create_database()
                    if kind == "postgresql"
                    else None,
                    allowed_models="other gpt-4o",
                    **shared_mock.settings,
                )
                port = stack.enter_context(_in_thread(inner_services(settings, ["reasoning"])))
                started[kind] = partial(Owner, f"127.0.0.1:{port}", settings.shared_secret())
                started[kind].home = settings.home
            return started[kind]

        yield owners


@pytest.fixture
def new_owner(services, mock):
    return services("sqlite")


@pytest.fixture
def owner(new_owner):
    return new_owner()


@pytest.fixture(params=["sqlite", "postgresql"])
def new_owner_on_each(request, services, mock):
    return services(request.param)


@pytest.fixture
def owner_on_each(new_owner_on_each):
    return new_owner_on_each()
