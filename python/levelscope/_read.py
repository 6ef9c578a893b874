"""Reading levels into a `Corpus`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from ._levels import Corpus
from ._options import ReadOptions
from ._sources import Options, read_corpus, read_with_reference

if TYPE_CHECKING:
    from ._sources import Levels


def read(levels: Levels, **options: Unpack[ReadOptions]) -> Corpus:
    """Reads levels once, for many calls. Every function that takes levels accepts the same sources.

    Args:
        levels: One of these.
            A path or a list of paths: files, directories or archives, as on the command line.
            A string with line breaks, or a 2-D array: one level.
            A 3-D array, or a list or generator of levels: one set, named "levels", in the order given.
            A data frame, a Hugging Face data set or a list of dictionaries: records that each hold a level.
            A dictionary of any of these: a set for each key.
    """
    return Corpus(read_corpus(levels, options)._native)


def load(levels: Levels, options: Options) -> tuple[Corpus, dict[str, Any]]:
    """The corpus, and the options that remain for the work on it. An `output` may not replace a level."""
    corpus, _, rest = load_with_reference(levels, None, options)
    return corpus, rest


def load_with_reference(
    levels: Levels, reference: Levels | None, options: Options
) -> tuple[Corpus, Corpus, dict[str, Any]]:
    """The same for two sources, whose game one inference settles. Without a reference, that is empty."""
    corpus, others, rest = read_with_reference(levels, reference, options)
    return Corpus(corpus._native), Corpus(others._native), rest
