"""Work that reads users' files, filters or templates. Each job runs in the sandbox."""
