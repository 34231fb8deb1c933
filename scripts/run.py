"""Set up and run `fl` from this checkout: python3 scripts/run.py [ARGUMENT...]"""

import subprocess
import sys

from environment import prepare

sys.exit(subprocess.run([prepare(), "-m", "frictionloop", *sys.argv[1:]]).returncode)
