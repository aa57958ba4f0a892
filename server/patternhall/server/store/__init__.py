"""The store: a small interface, and the SQL that runs on SQLite and PostgreSQL alike."""
