"""Students save 12 choices each over a minute and all submit within five seconds, while a sweep runs.

    python -m benchmarks.load school 300 600
    python -m benchmarks.load embedded 40

It starts a site of its own on loopback, and cannot be aimed at another.
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import psutil

from benchmarks import stacks  # isort: split

from benchmarks import in_site
from tests.operations.inside import sample_with_key, wait_until_idle
from tests.student import Refused, Student

SAVES, SECONDS, BELL = 12, 60, 5
MAX_STUDENTS = 2000
GIVE_UP = 60  # seconds after the bell
SWEEP_PROBLEMS = 9000
SAVE_LIMIT_MS = 300


class Lesson:
    def __init__(self, site, count):
        self.students = [Student(site.port, key) for key in site.call(in_site.sign_in, count)]
        self.milliseconds, self.errors, self.acknowledged = defaultdict(list), [], {}

    def at(self, second, step, *arguments):
        time.sleep(max(0, self.start + second - time.monotonic()))
        sent = time.monotonic()
        try:
            if sent > self.start + SECONDS + BELL + GIVE_UP:
                raise Refused("out of time")
            step(*arguments)
        except (Refused, OSError, HTTPException) as error:
            self.errors.append(f"{step.__name__}: {error!r}")
            step.__self__.connection.close()
            return False
        taken = 1000 * (time.monotonic() - sent)
        self.milliseconds[step.__name__].append(taken)
        if second < SECONDS:
            self.milliseconds["save, before the bell alone"].append(taken)
        return True

    def sit(self, number):
        student, chance = self.students[number], random.Random(number)
        bell = SECONDS + chance.uniform(0, BELL)
        for index, second in enumerate(sorted(chance.uniform(0, bell) for _ in range(SAVES))):
            blank, choice = student.blanks[index % len(student.blanks)], chance.randint(1, 4)
            if self.at(second, student.save, blank, choice):
                self.acknowledged[blank] = choice
            else:
                self.acknowledged.pop(blank, None)  # either choice may be the stored one
        if self.at(bell, student.submit):
            self.at(bell, student.review)

    def run(self):
        self.start = time.monotonic()
        with ThreadPoolExecutor(len(self.students)) as pool:
            list(pool.map(self.sit, range(len(self.students))))


def web_usage(site):
    """The processor seconds and the memory of the web server's processes."""
    server = psutil.Process(site.process.pid)
    processes = [process for process in (server, *server.children()) if "worker" not in process.cmdline()]
    return sum(sum(p.cpu_times()[:2]) for p in processes), sum(p.memory_info().rss for p in processes)


def measure(site, exam, count):
    lesson, (before, _) = Lesson(site, count), web_usage(site)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda student: student.start(exam) or student.connection.close(), lesson.students))
    site.call(in_site.start_sweep)
    lesson.run()
    predictions, choices = site.call(in_site.after_lesson)
    lost = sum(choices.get(blank) != choice for blank, choice in lesson.acknowledged.items())

    print(f"{count} students: {len(lesson.errors)} errors {sorted(set(lesson.errors))}")
    print(f"  {lost} lost of the last acknowledged choices in {len(lesson.acknowledged)} blanks")
    print(
        f"  the sweep made {predictions} predictions and was still running"
        if predictions
        else "  THE SWEEP ENDED EARLY"
    )
    cpu, memory = web_usage(site)
    print(f"  web server: {(cpu - before) / count:.3f} processor seconds a student, {memory / 1e6:.0f} MB")
    cuts = {step: statistics.quantiles(times, n=100, method="inclusive") for step, times in lesson.milliseconds.items()}
    for step, times in lesson.milliseconds.items():
        print(
            f"  {step}: n {len(times)},",
            ", ".join(f"p{p} {cuts[step][p - 1]:.0f} ms" for p in (50, 95, 99)),
            flush=True,
        )
    return bool(predictions) and not lesson.errors and not lost and cuts["save"][94] < SAVE_LIMIT_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stack", choices=["school", "embedded"])
    parser.add_argument("students", type=int, nargs="+", choices=range(2, MAX_STUDENTS + 1), metavar="STUDENTS")
    arguments = parser.parse_args()
    with getattr(stacks, arguments.stack)() as site:
        site.call(in_site.make_titles, SWEEP_PROBLEMS)
        site.call(wait_until_idle)
        exam, _ = site.call(sample_with_key)
        held = [measure(site, exam, count) for count in arguments.students]
        if arguments.stack == "school":
            print("{} bytes an attempt, {} bytes a prediction".format(*site.call(in_site.bytes_on_postgresql)))
    raise SystemExit(0 if all(held) else "The site gave out.")


if __name__ == "__main__":
    main()
