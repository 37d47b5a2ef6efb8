"""Running programs as a user would."""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(*arguments, typed="", **environment):
    """Run Python with these arguments, input and environment variables. A traceback fails."""
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | environment
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding=environment["PYTHONIOENCODING"],
        env=environment,
        timeout=120,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
