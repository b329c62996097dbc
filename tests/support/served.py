"""`evitier serve` in a process of its own, on a free port of loopback."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(db, *options, **process):
    """Yield the page's address. `process` goes to `Popen`."""
    command = [sys.executable, "-m", "evitier", "serve", "--db", db, "--port", "0", "--no-browser", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **process) as server:
        try:
            announcement = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", announcement)
            assert address, announcement
            yield address[0]
        finally:
            server.terminate()
            errors = server.communicate()[1]
            assert "Traceback" not in errors, errors
