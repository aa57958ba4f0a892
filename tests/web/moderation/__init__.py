"""Tests of the web client's `moderation/`."""
