"""Child processes and proxies that the tools and the tests set up."""
