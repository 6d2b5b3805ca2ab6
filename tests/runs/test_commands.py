"""The commands as real processes, with a real worker."""

import json

import pytest

from tests.factories import exam_data
from tests.processes import Site
from tests.runs.quizzes import write_race

COUNTS = ("problems", "full_credit", "blanks", "correct")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("commands"))
    (site.folder / "town.json").write_text(json.dumps(exam_data()))
    site.run("import_exams", site.folder / "town.json")
    return site


def test_solve_needs_no_database_and_answers_the_same_without_keys(tmp_path):
    site, keyless = Site(tmp_path / "data"), exam_data()
    for blank in keyless["problems"][2]["blanks"]:
        del blank["answer"]
    printed = []
    for exam in (exam_data(), keyless):
        (tmp_path / "exam.json").write_text(json.dumps(exam))
        printed.append(
            json.loads(site.run("solve", tmp_path / "exam.json", "--solver", "title-similarity", "--json").stdout)
        )
    assert [printed[0][name] for name in COUNTS] == [1, 1, 3, 3] and "correct" not in printed[1]
    assert printed[0]["answers"] == printed[1]["answers"]
    assert printed[0]["answers"][0].items() >= {"problem": "6B", "label": "52", "choice": 4}.items()
    assert not list(site.folder.glob("*.sqlite3"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--collection", "town", "--solver", "best"], "no preset named “best”"),
        (["--collection", "city", "--solver", "w2v"], "The collections are: town"),
        (["--collection", "town", "--solver", "w2v", "--set", "colour=red"], "no such parameter"),
        (["--collection", "town", "--solver", "gar", "--set", "model=none"], "no reader model named “none”"),
    ],
)
def test_bad_input_exits_with_one_message(installed, arguments, cause):
    result = installed.run("evaluate", *arguments, check=False)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr


def test_evaluate_starts_a_worker_for_itself_and_prints_one_object(installed):
    (config := installed.folder / "run.json").write_text('{"solver": "w2v", "parameters": {"context": "all-turns"}}')
    printed = json.loads(installed.run("evaluate", "--collection", "town", "--config", config, "--json").stdout)
    assert [printed[name] for name in COUNTS] == [2, 2, 3, 3] and printed["seconds"] > 0


def test_solve_ends_with_the_whole_exams_marks(installed):
    *types, whole, _ = installed.run("solve", installed.folder / "town.json", "--solver", "random").stdout.splitlines()
    blanks = [int(line.split("blanks ")[1].split()[2]) for line in (*types, whole) if ": full credit" in line]
    assert whole.startswith("all: ") and blanks[-1] == sum(blanks[:-1])


def test_sweep_prints_every_cell(installed):
    assert len(installed.run("sweep", "paper-title", "--collection", "town").stdout.splitlines()) == 63


def test_a_trained_reader_is_found_by_solve(installed):
    race = write_race(installed.folder / "RACE")
    assert (
        "/ 10 on the test set" in installed.run("train", "gar", "--data", race, "--name", "mine", "--epochs", 1).stdout
    )
    solved = installed.run("solve", installed.folder / "town.json", "--solver", "gar", "--set", "model=mine")
    assert "opinion: full credit" in solved.stdout


def test_the_web_process_imports_no_model_library(installed):
    code = (
        "import sys; from django.test import Client; client = Client(SERVER_NAME='localhost');"
        "print([client.get(path).status_code for path in ('/robots/', '/papers/', '/runs/', '/leaderboard/')],"
        "[name for name in ('torch', 'gensim', 'transformers') if name in sys.modules])"
    )
    assert installed.python(code).endswith("] []")
