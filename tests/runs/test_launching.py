from tests.factories import finished_run


def test_a_run_stores_every_blanks_scores_and_choice(collection):
    run = finished_run(collection, "title-similarity")
    [prediction] = run.configuration.predictions.all()
    assert (run.state, run.done, run.total, run.device) == ("done", 1, 1, "cpu")
    assert prediction.choices == {"52": 4, "53": 1, "54": 3}
    assert [len(answer["scores"]) for answer in prediction.answers] == [4, 4, 4]
