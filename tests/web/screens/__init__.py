"""Tests of the web client's `screens/`."""
