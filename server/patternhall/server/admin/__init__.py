"""What `patternhall admin` can ask of a running server. Each command answers with rows."""
