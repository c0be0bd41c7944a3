"""CPU time to read large tables, beside numpy.loadtxt on the clean file of the same numbers.

Run with `python -m tests.benchmarks.tables`.
"""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import openpyxl

from webapp.lab.reader.steps import read_table

SHAPES = [(1_000_000, 4), (100_000, 16), (2_000, 1_000)]
SPREADSHEET_SHAPE = (20_000, 16)


def cpu_seconds(work: Callable[[], object]) -> float:
    """The better of two runs."""
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def as_csv(cells: np.ndarray, spelling: str, last_name: str = "last") -> bytes:
    file = io.BytesIO()
    header = ",".join([*(f"e{column}" for column in range(cells.shape[1] - 1)), last_name])
    np.savetxt(file, cells, fmt=spelling, delimiter=",", header=header, comments="")
    return file.getvalue()


def as_xlsx(cells: np.ndarray) -> bytes:
    workbook, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    sheet.append([f"e{column}" for column in range(cells.shape[1])])
    for row in cells.tolist():
        sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def spellings(costs: np.ndarray, clean: bytes) -> Iterator[tuple[str, bytes]]:
    if costs.shape == SPREADSHEET_SHAPE:
        yield "xlsx", as_xlsx(costs)
        return
    yield "clean", clean
    yield "dated", b"date," + clean.rstrip().replace(b"\n", b"\n2024-03-04,")
    yield "decimal commas", clean.replace(b",", b";").replace(b".", b",")
    yield "quoted", b'"' + clean.rstrip().replace(b",", b'","').replace(b"\n", b'"\n"') + b'"'
    header, _, calls = as_csv(costs.round(), "%d", "outcome").partition(b"\n")
    yield "up/down", header + b"\n" + calls.replace(b"1", b"up").replace(b"0", b"down")


def main() -> None:
    print(f"{'rounds x experts':>18}  {'file':<15}{'seconds':>8}{'x loadtxt':>11}")
    for rounds, experts in [*SHAPES, SPREADSHEET_SHAPE]:
        costs = np.random.default_rng(0).random((rounds, experts)).round(6)
        clean = as_csv(costs, "%.6f")
        peer = cpu_seconds(lambda c=clean: np.loadtxt(io.BytesIO(c), delimiter=",", skiprows=1))
        for name, data in spellings(costs, clean):
            seconds = cpu_seconds(partial(read_table, data))
            shape = f"{rounds:,} x {experts:,}"
            print(f"{shape:>18}  {name:<15}{seconds:>8.2f}{seconds / peer:>11.1f}", flush=True)


if __name__ == "__main__":
    main()
