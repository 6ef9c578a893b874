import matplotlib
import pytest

import levelscope as ls

matplotlib.use("agg")


@pytest.fixture(scope="session")
def corpus(examples):
    """Ten levels of each example set, among them one that cannot be won in two of the sets."""
    return ls.read(examples, game="mario")[[*range(10), *range(40, 50), *range(80, 90)]]


@pytest.fixture(scope="session")
def table(corpus):
    return ls.measure(corpus)


@pytest.fixture(scope="session")
def directory(corpus, tmp_path_factory):
    """The same levels on disk."""
    path = tmp_path_factory.mktemp("levels")
    ls.convert(corpus, output=path)
    return path


@pytest.fixture(scope="session")
def rows():
    """A short level that can be won."""
    return ["------------", "-----o------", "--------g---", "XXXX--XXXXXX"]
