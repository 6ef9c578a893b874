"""Finds the ONNX Runtime that pip installed, as `onnxruntime` or `onnxruntime-gpu`, for the encoders."""

import functools
import importlib.util
import os
from pathlib import Path


@functools.cache
def _installed() -> str:
    package = importlib.util.find_spec("onnxruntime")
    if package is None or package.origin is None:
        return ""
    return str(next(Path(package.origin).parent.glob("capi/libonnxruntime.so*"), ""))


def library() -> str:
    """The path of its shared library, or "" to leave the choice to levelscope."""
    return "" if "LEVELSCOPE_ONNXRUNTIME" in os.environ else _installed()
