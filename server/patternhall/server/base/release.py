"""The version of Patternhall that this process runs."""

from importlib.metadata import version

VERSION = version("patternhall")
