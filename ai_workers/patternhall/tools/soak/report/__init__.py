"""Telling a soak's findings: as a summary, as JSON, as a page, and as files for each case."""
