"""The debugger's one kind of error."""


class Refusal(Exception):
    """What was asked cannot be done. The message says why, and debugging goes on."""
