import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from solvers.answering import Solution, prepare, solve, steps
from solvers.presets import label
from todai_site.commands import SiteCommand
from todai_site.examfile.files import UTF8
from todai_site.examfile.grading import grade
from todai_site.examfile.keys import split
from todai_site.examfile.reading import read_exams
from todai_site.runs import arguments, reports


class Command(SiteCommand):
    help = "Answer an exam file, with no database or worker. Where the file has keys, print marks too."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        arguments.add_solver(parser)
        parser.add_argument("--encoding", default=UTF8, help="of a text file, such as cp932; the default is UTF-8")
        parser.add_argument("--skip-malformed", action="store_true", help="list malformed questions and go on")

    def handle(self, *, file: Path, encoding: str, skip_malformed: bool, **options: Any) -> None:
        config = arguments.config_from(options)
        exams = read_exams(file, encoding=encoding, skip_malformed=skip_malformed, report=self.stderr.write)
        found = [
            (exam.id, each.id, *split(each)) for exam in exams for each in exam.problems if each.type in config.types
        ]
        if not found:
            self.stderr.write(f"{file} has no {' or '.join(config.types)} problems, which {label(config)} answers.")
        else:
            prepare(config)
        problems = [problem for _, _, problem, _ in found]
        solutions: list[Solution] = []
        for step in tqdm(list(steps(config, [len(each.labels) for each in problems])), disable=None, leave=False):
            solutions += solve(config, problems[step])

        answers, marked = [], []
        for (exam, code, problem, key), solution in zip(found, solutions, strict=True):
            marks = grade(key, {answer["label"]: answer["choice"] for answer in solution.answers})
            marked.append((problem.type, marks))
            for blank, answer in enumerate(solution.answers):
                answers.append({"exam": exam, "problem": code, **answer})
                if not options["json"]:
                    text = problem.options_of(blank)[answer["choice"] - 1] if answer["choice"] else answer.get("note")
                    mark = {True: "right", False: f"wrong (key {key.blanks[blank].answer})", None: ""}
                    sure = f"{answer['confidence']:.0%}" if answer["choice"] else ""
                    cells = [
                        exam,
                        code,
                        answer["label"],
                        answer["choice"] or "-",
                        sure,
                        mark[marks.right.get(answer["label"])],
                        text,
                    ]
                    self.stdout.write("  ".join(str(cell) for cell in cells if cell))

        seconds = round(sum(solution.seconds for solution in solutions), 3)
        if options["json"]:
            self.stdout.write(
                json.dumps({"solver": label(config), "seconds": seconds, **reports.counts(marked), "answers": answers})
            )
        else:
            self.stdout.write("\n".join([*reports.lines(marked), f"{label(config)} took {seconds:.2f} s."]))
