"""How fast Patternhall is, beside its peers. README.md has the method."""
