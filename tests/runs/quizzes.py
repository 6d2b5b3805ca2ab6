"""Questions that a reader learns in seconds: which of the options stands in the passage?"""

import json
import random

WORDS = ["river", "music", "football", "bread", "winter", "doctor", "train", "garden", "horse", "island"]


def quiz_problem(generator, number, learnable=True):
    options, key = generator.sample(WORDS, 4), generator.randrange(4)
    return {
        "type": "reading",
        "id": str(number),
        "paragraphs": [f"{options[key] if learnable else 'nothing'} {generator.randrange(10**9)}"],
        "questions": [{"label": "1", "text": "Which was named?", "options": options, "answer": key + 1}],
    }


def quiz(count, seed=0, learnable=True):
    generator = random.Random(seed)
    problems = [quiz_problem(generator, number, learnable) for number in range(count)]
    return {"id": f"quiz-{seed}", "title": "Quiz", "problems": problems}


def write_race(folder, train=60, dev=20):
    for split, count in (("train", train), ("dev", dev)):
        (folder / split / "high").mkdir(parents=True)
        for problem in quiz(count, seed=split)["problems"]:
            [question] = problem["questions"]
            passage = {
                "article": problem["paragraphs"][0],
                "questions": [question["text"]],
                "options": [question["options"]],
                "answers": ["ABCD"[question["answer"] - 1]],
            }
            (folder / split / "high" / f"{problem['id']}.txt").write_text(json.dumps(passage))
    return folder
