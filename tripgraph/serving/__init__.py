"""What every service needs in order to serve gRPC and to call another."""
