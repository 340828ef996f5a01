"""`Machine`, `Game` and what goes with them. Import them from `hspeak`."""

import hspeak.namesakes  # noqa: F401
