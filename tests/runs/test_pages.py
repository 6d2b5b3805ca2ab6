from datetime import timedelta

from django.utils import timezone

from solvers.presets import preset
from solvers.registry import configure
from tests.factories import finished_run, work_off_jobs
from todai_site.runs.launching import start_runs
from todai_site.runs.models import Prediction, Run

GRID = "/runs/grid/?preset=title-similarity"


def grid_data(staff, collection, **changes):
    form = staff.get(GRID).context["form"]
    axes = {"axis-idf": ["on", "off"], "axis-part": ["whole", "first", "last"]}
    return {field.name: field.initial for field in form} | {"collection": collection.pk, **axes, **changes}


def test_staff_start_a_run_and_its_page_polls_until_it_is_done(staff, collection):
    page = staff.post("/runs/start/", {"collection": collection.pk, "preset": "random"}, follow=True)
    assert "0 of 3 problems" in page.text
    assert "No worker is taking runs" in page.text
    assert "hx-trigger" in page.text
    work_off_jobs()
    page = staff.get(page.request["PATH_INFO"])
    assert "3 of 3 problems" in page.text
    assert "hx-trigger" not in page.text


def test_only_staff_start_cancel_and_retry(student, collection):
    [run] = start_runs(collection, [preset("random")])
    addresses = ["/runs/start/", GRID, f"/runs/{run.pk}/cancel/", f"/runs/{run.pk}/retry/"]
    assert {student.post(address).status_code for address in addresses} == {403}


def test_a_run_with_nothing_to_answer_is_refused_with_the_cause(staff, collection):
    collection.problems().filter(type="title").delete()
    page = staff.post("/runs/start/", {"collection": collection.pk, "preset": "title-similarity"})
    assert "has no title problems" in page.text


def test_a_failed_run_tells_staff_why(staff, client, collection):
    run = finished_run(collection, "w2v", vectors="no-such-vectors")
    assert run.state == "failed"
    assert staff.get(f"/api/runs/{run.pk}").json()["error"] == run.error
    Run.objects.update(error="out of memory")
    assert "out of memory" in staff.get(f"/runs/{run.pk}/").text
    assert "out of memory" not in client.get(f"/runs/{run.pk}/").text + client.get("/api/runs").text


def test_time_left_follows_the_pace_so_far(client, collection):
    start_runs(collection, [preset("random")])
    Run.objects.update(state="running", done=1, started=timezone.now() - timedelta(minutes=5))
    assert "about 10 min left" in client.get("/runs/").text


def test_a_grid_is_counted_before_it_starts(staff, collection):
    assert "This grid has 6 cells" in staff.post(GRID, grid_data(staff, collection)).text
    staff.post(GRID, grid_data(staff, collection, start="2"))
    assert not Run.objects.exists()
    staff.post(GRID, grid_data(staff, collection, start="6"))
    assert Run.objects.exclude(sweep=None).count() == 6
    assert [len(batch.runs) for batch in staff.get("/runs/").context["batches"]] == [6]


def test_a_grid_takes_no_path_from_the_web(staff, collection):
    staff.post(GRID, grid_data(staff, collection, start="6", **{"axis-vectors": "/some/file", "vectors": "/some/file"}))
    assert not Run.objects.filter(configuration__parameters__vectors="/some/file").exists()


def test_a_cancelled_sweep_is_retried_once(staff, collection):
    address = staff.post(GRID, grid_data(staff, collection, start="6")).url
    assert staff.post(f"{address}cancel/", follow=True).context["batch"].state == "cancelled"
    staff.post(f"{address}retry/")
    staff.post(f"{address}retry/")
    work_off_jobs()
    assert [run.state for run in staff.get(address).context["batch"].runs] == ["done"] * 6


def test_an_exported_configuration_gives_the_same_choices(client, collection):
    run = finished_run(collection, "random", seed=7)
    choices = dict(Prediction.objects.values_list("digest", "choices"))
    exported = client.get(f"/runs/{run.pk}/configuration.json").json()
    Prediction.objects.all().delete()
    start_runs(collection, [configure(exported["solver"], exported["parameters"])])
    work_off_jobs()
    assert dict(Prediction.objects.values_list("digest", "choices")) == choices
