"""Failures that reach a caller, each with its gRPC status and a message that names the cause."""

from grpc import StatusCode


class TripgraphError(Exception):
    """A refused or failed call. `code` is its gRPC status."""

    code = StatusCode.INTERNAL

    def __init__(self, message: str, code: StatusCode | None = None) -> None:
        super().__init__(message)
        self.message = message
        if code is not None:
            self.code = code


class InvalidArgumentError(TripgraphError):
    code = StatusCode.INVALID_ARGUMENT


class NotFoundError(TripgraphError):
    code = StatusCode.NOT_FOUND


class AlreadyExistsError(TripgraphError):
    code = StatusCode.ALREADY_EXISTS


class FailedPreconditionError(TripgraphError):
    code = StatusCode.FAILED_PRECONDITION


class AbortedError(TripgraphError):
    code = StatusCode.ABORTED


class UnauthenticatedError(TripgraphError):
    code = StatusCode.UNAUTHENTICATED


class PermissionDeniedError(TripgraphError):
    code = StatusCode.PERMISSION_DENIED


class ResourceExhaustedError(TripgraphError):
    code = StatusCode.RESOURCE_EXHAUSTED


class DeadlineExceededError(TripgraphError):
    code = StatusCode.DEADLINE_EXCEEDED


class UnavailableError(TripgraphError):
    code = StatusCode.UNAVAILABLE


class DiskFullError(ResourceExhaustedError):
    """The database could not write. Over HTTP this is 507, not 429."""
