"""Tests of the web client's `site/`."""
