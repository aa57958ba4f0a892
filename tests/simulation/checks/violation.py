"""How a check fails."""


class Violation(Exception):
    def __init__(self, check, what):
        super().__init__(f"[{check}] {what}")
        self.check = check
