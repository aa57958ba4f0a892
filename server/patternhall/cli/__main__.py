"""`python -m patternhall.cli` is the `patternhall` command."""

from patternhall.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
