"""How fast Patternhall is, beside its peers. docs/performance.md has the method."""
