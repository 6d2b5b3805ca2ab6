"""The title paper's sweep on one one-thread worker and on two: `python -m benchmarks.workers`."""

from benchmarks import stacks  # isort: split

from benchmarks import in_site
from tests.operations.inside import skip_the_samples, wait_for_workers

PROBLEMS = 768


def main():
    with stacks.school(workers=()) as site:
        site.call(in_site.make_titles, PROBLEMS)
        site.call(skip_the_samples)
        results = []
        for count in (1, 2):
            workers = [site.service("batch") for _ in range(count)]  # new ones, with nothing cached
            site.call(wait_for_workers, count)
            seconds, predictions, digest = site.call(in_site.timed_sweep)
            print(f"{count} workers: {predictions} predictions in {seconds:.1f} s, hash {digest}", flush=True)
            results.append((seconds, digest))
            for worker in workers:
                worker.terminate()
                worker.wait()
    (one, first), (two, second) = results
    print(f"{one / two:.2f} times as fast, with {'identical' if first == second else 'DIFFERENT'} answers")


if __name__ == "__main__":
    main()
