"""What the tools' reports share: the page, its plots, its files and `--fail-if`."""
