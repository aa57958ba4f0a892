"""Tests of the web client's `learning/`, of each game's lesson, and of the ladder."""
