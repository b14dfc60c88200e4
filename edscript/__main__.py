import sys

from edscript.shell.cli import main

sys.exit(main())
