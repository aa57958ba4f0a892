"""The running process: its reactor, its clock, its children, and how it starts and stops."""
