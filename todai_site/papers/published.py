"""The figures that the two papers print. They are from exams that are not public, and are never ranked with ours."""

from typing import Any


def _cell(part: str, shared_words: str, attributes: str = "") -> dict[str, Any]:
    return {"idf": True, "part": part, "shared_words": shared_words, "assignment": "mean", "attributes": attributes}


TITLE_PROBLEMS = 42
# The cell, its full credit and its per cent of blanks.
TITLE_CELLS: list[tuple[dict[str, Any], int, int | None]] = [
    (_cell("closest", "removed"), 19, 67),
    (_cell("whole", "removed"), 17, 64),
    (_cell("whole", "kept"), 17, 62),
    (_cell("closest", "kept"), 16, 63),
    (_cell("first-and-last", "removed"), 16, 61),
    (_cell("closest", "removed", "history"), 21, None),
    (_cell("closest", "removed", "benefit"), 17, None),
    (_cell("closest", "removed", "benefit+history"), 19, None),
]
CLASSIFIERS = {
    "history": {"examples": 195_388, "cost": 1, "cross_validation": 0.7870, "right": 4, "placed": 7},
    "benefit": {"examples": 21_306, "cost": 1, "cross_validation": 0.7211, "right": 10, "placed": 14},
}

READER_COLUMNS = [("gar", False), ("gar", True), ("sar", False), ("sar", True)]  # architecture, RACE plus
# By layers, units and rate: development and test accuracy for each column.
READERS = {
    (1, 128, 0.1): [(0.52, 0.40), (0.53, 0.45), (0.54, 0.48), (0.60, 0.40)],
    (1, 128, 0.3): [(0.52, 0.43), (0.53, 0.38), (0.54, 0.45), (0.63, 0.46)],
    (1, 256, 0.1): [(0.51, 0.39), (0.55, 0.37), (0.52, 0.46), (0.57, 0.47)],
    (1, 256, 0.3): [(0.52, 0.43), (0.55, 0.48), (0.25, 0.20), (0.25, 0.20)],
    (2, 128, 0.1): [(0.54, 0.42), (0.52, 0.43), (0.58, 0.43), (0.57, 0.44)],
    (2, 128, 0.3): [(0.57, 0.38), (0.60, 0.46), (0.54, 0.44), (0.52, 0.42)],
    (2, 256, 0.1): [(0.48, 0.42), (0.51, 0.46), (0.51, 0.39), (0.52, 0.40)],
    (2, 256, 0.3): [(0.46, 0.38), (0.47, 0.36), (0.52, 0.43), (0.52, 0.45)],
}
READER_MEANS = [(0.52, 0.41), (0.53, 0.42), (0.53, 0.44), (0.56, 0.43)]
# For questions that most, some and few readers got right: how many w2v had right, and wrong.
BANDS = [(12, 20), (5, 25), (16, 36)]
# Trained and tested with the question, tested without, and without in both: development and test accuracy.
ABLATION = {"gar": [(0.55, 0.48), (0.37, 0.42), (0.53, 0.45)], "sar": [(0.54, 0.48), (0.39, 0.27), (0.54, 0.46)]}
