"""Firefox and WebKit, as Debian builds them, each driven by the protocol that it speaks."""
