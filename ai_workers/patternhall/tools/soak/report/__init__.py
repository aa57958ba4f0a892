"""A soak's report: as a summary, as JSON, as a page, and as files for each case."""
