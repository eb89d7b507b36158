"""The public API's servicers: thin, and the same for gRPC and HTTP."""
