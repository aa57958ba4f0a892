"""Tests of the web client's `account/`."""
