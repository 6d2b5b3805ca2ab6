"""Which parameter of a sweep matters."""

from typing import NamedTuple

import numpy as np

from todai_site.leaderboard import stats
from todai_site.leaderboard.board import Measure, Row


class Effect(NamedTuple):
    parameter: str
    value: str
    baseline: str
    pairs: int
    change: stats.Estimate

    @property
    def direction(self) -> int:
        return 1 if self.change.low > 0 else -1 if self.change.high < 0 else 0


def effects(rows: list[Row], measure: Measure) -> list[Effect]:
    """Each value against the sweep's first, averaged over the pairs of cells that differ in nothing else."""
    in_order = sorted(rows, key=lambda row: row.system.run if row.system else 0)
    cells = {frozenset({"solver": row.solver or "", **row.parameters}.items()): row for row in in_order}
    baselines: dict[str, str] = {}
    gains: dict[tuple[str, str], list[stats.Array]] = {}
    for cell, row in cells.items():
        for name, value in sorted(cell):
            baseline = baselines.setdefault(name, value)
            if value != baseline and (other := cells.get(cell - {(name, value)} | {(name, baseline)})):
                gains.setdefault((name, value), []).append(row.marks(measure)[0] - other.marks(measure)[0])

    return [
        Effect(name, value, baselines[name], len(each), stats.difference(np.mean(each, 0), rows[0].marks(measure)[1]))
        for (name, value), each in sorted(gains.items())
    ]
