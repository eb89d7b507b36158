"""The process that makes runs' calls to the model, as DBOS workflows."""
