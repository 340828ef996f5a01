"""The tools, a folder each. Those that play a game do it through a `Machine` or a `Game`."""

import hspeak.namesakes  # noqa: F401
