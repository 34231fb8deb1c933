"""Set up and run the tests: python3 scripts/test.py [PYTEST ARGUMENT...]"""

import subprocess
import sys

from environment import ROOT, prepare

python = prepare("[test,train]")
# Tests start hundreds of processes, which would each compile the package where bytecode is not written.
subprocess.run([python, "-m", "compileall", "-q", "src"], cwd=ROOT, check=True)
sys.exit(subprocess.run([python, "-m", "pytest", "--numprocesses", "auto", *sys.argv[1:]], cwd=ROOT).returncode)
