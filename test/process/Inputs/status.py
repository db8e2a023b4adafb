"""Runs a command and prints how it ended. A shell cannot tell a signal from exit(128 + signal)."""

import resource
import signal
import subprocess
import sys

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for inherited in signal.SIGINT, signal.SIGQUIT, signal.SIGHUP:
    signal.signal(inherited, signal.SIG_DFL)
code = subprocess.run(sys.argv[1:]).returncode
print(f"killed by {signal.Signals(-code).name}" if code < 0 else f"exited with {code}")
