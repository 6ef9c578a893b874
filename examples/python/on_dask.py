"""Measures a corpus on a Dask cluster, and gets the table that one process would.

python on_dask.py levels/ metrics.csv [--scheduler ADDRESS]
"""

import argparse
from collections import deque
from pathlib import Path

import pandas as pd
from dask.distributed import Client

import levelscope as ls


def measure_on_cluster(client: Client, directory: Path, batch_size: int) -> pd.DataFrame:
    """Levels travel with their game, so the workers need no access to the files."""
    most_waiting = 2 * sum(client.nthreads().values()) + 1
    waiting, tables = deque(), []
    for batch in ls.batches(directory, batch_size):
        waiting.append(client.submit(ls.measure, batch, threads=1, pure=False))
        if len(waiting) >= most_waiting:  # Reading runs only a little ahead, which bounds its memory.
            tables.append(waiting.popleft().result())
    return pd.concat(tables + client.gather(list(waiting)), ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--scheduler", help="a cluster's address; by default two local workers are started")
    parser.add_argument("--batch-size", type=int, default=500)
    arguments = parser.parse_args()
    local = (
        {} if arguments.scheduler else {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    )
    with Client(arguments.scheduler, **local) as client:
        ls.write_table(measure_on_cluster(client, arguments.levels, arguments.batch_size), arguments.output)


if __name__ == "__main__":
    main()
