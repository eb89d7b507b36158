"""Guides to import into a running gateway."""

from tripgraph.v1.collection_service_pb2 import ImportCollectionRequest
from tripgraph.v1.collection_service_pb2_grpc import CollectionServiceStub

JAPAN = """\
# Kyoto

## Buses

Board the zebra-striped bus at the back.

# Tokyo

## Buses

Board the polka-dot bus at the front.
"""


def import_guide(client, name, file_name, text):
    request = ImportCollectionRequest(name=name, file_name=file_name, content=text.encode())
    client.stub(CollectionServiceStub).ImportCollection(request)
