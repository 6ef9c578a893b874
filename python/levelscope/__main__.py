"""The `levelscope` command, which a wheel carries inside the package."""

import os
import signal
import sys
from pathlib import Path

from . import _study_runtime


def main() -> None:
    """Becomes the program, so that signals and the exit status are its own."""
    program = Path(__file__).parent / "levelscope"
    if not program.is_file():
        sys.exit("This package is not installed. In a checkout, the command is build/levelscope.")
    if runtime := _study_runtime.library():
        os.environ["LEVELSCOPE_ONNXRUNTIME"] = runtime
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that.
    os.execv(program, ["levelscope", *sys.argv[1:]])


if __name__ == "__main__":
    main()
