"""`modern` against plain transformers (flan-t5-base, float32, one question at a time), with no stored predictions.

    python -m benchmarks.modern_speed FILE [--problems N] [--presets]

Each runs in a process of its own, on the same prompts, and is timed without loading. `--presets` gives every
preset's seconds a blank and peak memory instead.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from solvers.answering import prepare, solve, steps
from solvers.presets import BASE, PRESETS
from solvers.pretrained.prompts import prompts
from solvers.problems import Problem
from todai_site.examfile.keys import split
from todai_site.examfile.reading import read_exams

Outcome = tuple[list[int | None], float]  # choices and seconds


def plain(problems: list[Problem]) -> Outcome:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BASE)
    model = AutoModelForSeq2SeqLM.from_pretrained(BASE, dtype=torch.float32).eval()
    letters = [tokenizer.encode(letter)[0] for letter in "ABCDEFGH"]
    start, choices = time.perf_counter(), []
    with torch.inference_mode():
        for prompt in (prompt for problem in problems for prompt in prompts(problem, "all-turns")):
            inputs = tokenizer(prompt.text("ABCDEFGH"), return_tensors="pt")
            logits = model(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0]
            choices.append(int(logits[letters[: len(prompt.options)]].argmax()) + 1)
    return [*choices], time.perf_counter() - start


def with_preset(problems: list[Problem], name: str) -> Outcome:
    config = PRESETS[name]
    prepare(config)
    start = time.perf_counter()
    stretches = steps(config, [len(problem.labels) for problem in problems])
    solutions = [solution for stretch in stretches for solution in solve(config, problems[stretch])]
    return [answer["choice"] for each in solutions for answer in each.answers], time.perf_counter() - start


def _with_peak(work: Callable[..., Outcome], *arguments: Any) -> tuple[Outcome, float]:
    outcome = work(*arguments)
    return outcome, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def report(name: str, keys: list[int | None], work: Callable[..., Outcome], *arguments: Any) -> Outcome:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        (choices, seconds), peak = pool.submit(_with_peak, work, *arguments).result()
    right = sum(choice == key for choice, key in zip(choices, keys, strict=True))
    print(f"{name}: {right} / {len(keys)} right, {seconds / len(keys):.4f} s a blank, peak {peak:.1f} GB", flush=True)
    return choices, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--problems", type=int, help="only the first so many")
    parser.add_argument("--presets", nargs="*", choices=PRESETS)
    options = parser.parse_args()
    data = [split(problem) for exam in read_exams(options.file) for problem in exam.problems][: options.problems]

    def of_types(types: tuple[str, ...]) -> tuple[list[Problem], list[int | None]]:
        chosen = [pair for pair in data if pair[0].type in types]
        return [problem for problem, _ in chosen], [blank.answer for _, key in chosen for blank in key.blanks]

    if options.presets is not None:
        for name in options.presets or PRESETS:
            problems, keys = of_types(PRESETS[name].types)
            if problems:
                report(name, keys, with_preset, problems, name)
        return
    problems, keys = of_types(("reading",))
    (theirs, slow), (ours, fast) = (
        report("plain", keys, plain, problems),
        report("modern", keys, with_preset, problems, "modern"),
    )
    print(f"{slow / fast:.2f} times as fast; {sum(a != b for a, b in zip(theirs, ours, strict=True))} choices differ")


if __name__ == "__main__":
    main()
