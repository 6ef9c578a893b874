"""Scores for a training loop."""

from __future__ import annotations

import math
import threading
from typing import TYPE_CHECKING, Any, Unpack

from ._analysis_options import CompareOptions
from ._core import Error
from ._core import evaluation as _native
from ._evaluation import load_evaluation
from ._measure import Metrics, split_metrics
from ._read import load
from ._sources import legend

if TYPE_CHECKING:
    from ._sources import Levels


def _convert_tensor(levels: Any) -> Any:
    """A NumPy array for a tensor of PyTorch, JAX or TensorFlow, and anything else as it is."""
    if hasattr(levels, "detach"):
        levels = levels.detach().cpu()
        return (levels.float() if levels.is_floating_point() else levels).numpy()
    if getattr(levels, "ndim", 0) > 1 and not hasattr(levels, "columns"):
        import numpy as np

        return np.asarray(levels)
    return levels


class Evaluator:
    """Prepares a reference once, and then scores batch after batch against it.

        evaluate = Evaluator(training_ids, symbols="-XE", game="mario", prefix="levels/")
        wandb.log(evaluate(generator(noise)))

    The values are those of `compare` with `bounds="reference"`: the grid and the scales come from the
    reference alone, so that they compare from step to step. Keep the size of the batches fixed.

    Args:
        reference: The training levels, in any form that a batch may have.
        play: Also solves each level, for `won_share` and the metrics that need an agent.
        prefix: Put before every key of the result.
        channel_axis: Of one-hot arrays and logits: 1 or -1. By default it follows from the shape.
        metrics: Names and suites as in `compare`, and functions of a `Level`, whose means are added.
        options: `symbols` says what each id or channel stands for. See `CompareOptions` for the rest.
    """

    def __init__(
        self,
        reference: Levels,
        *,
        play: bool = False,
        prefix: str = "",
        channel_axis: int | None = None,
        metrics: Metrics | None = None,
        **options: Unpack[CompareOptions],
    ) -> None:
        if channel_axis not in (None, 1, 3, -1):
            raise Error(f"channel_axis must be 1 or -1, got {channel_axis!r}")
        self._prefix = prefix
        self._channel_axis = channel_axis
        self._symbols = options.get("symbols")
        self._level_height: int | None = None
        self._lock = threading.Lock()
        built_in, self._own_metrics = split_metrics(metrics)
        corpus, _, rest = load_evaluation(self._decode_levels(reference), None, built_in, None, options)
        self._game, self._level_height = corpus[0].game, corpus[0].height
        rest["layout"] = ([], [], *rest["layout"][2:])
        self._native = _native.Evaluator(corpus._native, {"no_play": not play} | rest)

    @property
    def axes(self) -> dict[str, tuple[float, float]]:
        """The two metrics of the grid of `range_coverage`, with their bounds."""
        return {name: (low, high) for name, low, high in self._native.get_axes() if name}

    def __call__(self, batch: Levels) -> dict[str, float]:
        """A flat dictionary to log, with the same keys every time and NaN where a value does not exist.

        Args:
            batch: Ids as levels x rows x columns; one-hot values, probabilities or logits with a further
                axis of channels, of which the greatest counts; or any other levels. Tensors may be on any
                device.
        """
        corpus, _ = load(
            self._decode_levels(batch), {"game": self._game, "symbols": self._symbols, "quiet": True}
        )
        with self._lock:
            scores = dict(self._native.score_batch(corpus._native))
        for metric in self._own_metrics:
            values = [value for level in corpus if not math.isnan(value := metric(level))]
            scores[f"mean/{metric.name}"] = math.fsum(values) / len(values) if values else math.nan
        return {self._prefix + name: value for name, value in scores.items()}

    def _decode_levels(self, levels: Any) -> Any:
        """Replaces an axis of channels by the id of the greatest."""
        levels = _convert_tensor(levels)
        if getattr(levels, "ndim", 0) != 4:
            return levels
        axis = self._find_channel_axis(levels)
        if levels.shape[axis] == 1:
            return levels.squeeze(axis)
        if levels.dtype.kind not in "biu" and math.isnan(levels.max()):
            raise Error("the batch holds NaN, so its tiles are undefined")
        return levels.argmax(axis)

    def _find_channel_axis(self, array: Any) -> int:
        if self._channel_axis is not None:
            return self._channel_axis
        channel_count = max(legend(self._symbols), default=-1) + 1
        axes = [1, 3]
        for fits_axis in (
            lambda axis: array.shape[axis] in (1, channel_count),
            lambda axis: array.shape[2 if axis == 1 else 1] == self._level_height,
            lambda axis: bool((abs(array.sum(axis) - 1) < 0.01).all()),
        ):
            axes = [axis for axis in axes if fits_axis(axis)] or axes
            if len(axes) == 1:
                return axes[0]
        raise Error(
            f"either end of the shape {array.shape[1:]} could be the channels; give channel_axis=1 or -1"
        )

    def __repr__(self) -> str:
        return f"<Evaluator for {self._game.name}>"
