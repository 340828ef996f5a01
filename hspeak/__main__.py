import sys

import hspeak.namesakes  # noqa: F401
from hspeak.cli.main import main

sys.exit(main())
