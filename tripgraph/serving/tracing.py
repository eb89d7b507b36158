"""OpenTelemetry traces across services. Off, and not imported, unless OTEL_EXPORTER_OTLP_ENDPOINT is set."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from tripgraph.errors import FailedPreconditionError

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

_tracer: "Tracer | None" = None
_NO_SPAN = nullcontext()


@contextmanager
def traces_exported(service_name: str) -> Iterator[None]:
    global _tracer
    if not os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT"):
        yield
        return
    try:
        from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise FailedPreconditionError("Traces need the `tracing` extra: pip install '.[tracing]'.") from None
    provider = TracerProvider(resource=Resource.create({"service.name": service_name}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _tracer = provider.get_tracer("tripgraph")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def span(name: str, metadata: Mapping[str, str]) -> AbstractContextManager[object]:
    """The span of one served call, under the caller's span if the metadata names one."""
    if _tracer is None:
        return _NO_SPAN
    from opentelemetry import propagate, trace

    # Exceptions stay out of spans, since their messages may quote a user.
    return _tracer.start_as_current_span(
        name, propagate.extract(metadata), trace.SpanKind.SERVER, record_exception=False, set_status_on_exception=False
    )


def trace_metadata() -> list[tuple[str, str]]:
    """What ties an outgoing call to the current span."""
    if _tracer is None:
        return []
    from opentelemetry import propagate

    carrier: dict[str, str] = {}
    propagate.inject(carrier)
    return list(carrier.items())
