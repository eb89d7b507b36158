"""Scripts that build the project's generated files."""
