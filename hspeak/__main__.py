import sys

from hspeak.cli.main import main

sys.exit(main())
