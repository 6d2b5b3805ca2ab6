"""Training the title paper's attribute classifiers on Wikipedia's sections."""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from solvers import store
from solvers.scores import SolverError
from solvers.text import lower_words
from solvers.title.attributes import CLASSIFIERS, Classifier, names_attribute
from solvers.wikipedia import Article

PAPER_ATTRIBUTES = {"history": ["history"], "benefit": ["effect", "benefit", "merit"]}
FEATURES = 1000
COSTS = [0.1, 1, 10, 100]
FOLDS = 5
Section = tuple[str, ...]  # its distinct words


@dataclass
class Examples:
    sections: list[Section] = field(default_factory=list)
    positive: list[bool] = field(default_factory=list)
    articles: list[int] = field(default_factory=list)

    def add(self, number: int, article: Article, triggers: Sequence[str]) -> None:
        """The sections whose heading names the attribute, and as many others of the same article."""
        # The lead has no heading of its own, so it says nothing either way.
        sections = list(zip(article.section_titles, article.section_texts, strict=False))[1:]
        named = [text for title, text in sections if text.strip() and names_attribute(title, triggers)]
        others = [text for title, text in sections if text.strip() and not names_attribute(title, triggers)]
        count = min(len(named), len(others))
        for positive, texts in ((True, named[:count]), (False, random.Random(article.title).sample(others, count))):
            for text in texts:
                self.sections.append(tuple(map(sys.intern, dict.fromkeys(lower_words(text)))))
                self.positive.append(positive)
                self.articles.append(number)


class CommonInPositives(CountVectorizer):
    """Presence of the words that most positives hold. As a step of the pipeline, it never sees a held-out fold."""

    def fit_transform(self, sections: Sequence[Section], y: Sequence[bool]) -> object:
        counts = Counter(word for words, positive in zip(sections, y, strict=True) if positive for word in words)
        self.vocabulary = [word for word, _ in counts.most_common(FEATURES)]
        return super().fit_transform(sections)


def fit(name: str, triggers: Sequence[str], examples: Examples) -> Classifier:
    if len(set(examples.articles)) < FOLDS:
        raise SolverError(f"Fewer than {FOLDS} articles have a section on “{name}” and another section.")
    words = CommonInPositives(analyzer=tuple, binary=True)
    pipeline = Pipeline([("words", words), ("svm", LinearSVC(dual=False, tol=0.01))])  # liblinear's own tolerance
    search = GridSearchCV(pipeline, {"svm__C": COSTS}, cv=GroupKFold(FOLDS))
    search.fit(examples.sections, examples.positive, groups=examples.articles)
    words, svm = search.best_estimator_
    return Classifier(
        triggers=list(triggers),
        weights=dict(zip(words.vocabulary, svm.coef_[0].round(5).tolist(), strict=True)),
        bias=round(float(svm.intercept_[0]), 5),
        cost=svm.C,
        examples=len(examples.sections),
        cross_validation=round(float(search.best_score_), 4),
    )


def train_attributes(
    articles: Iterable[Article], name: str, attributes: Mapping[str, Sequence[str]] = PAPER_ATTRIBUTES
) -> dict[str, Classifier]:
    """One pass over the articles, of which only the chosen sections' words are kept."""
    store.check_free(name)
    examples = {attribute: Examples() for attribute in attributes}
    for number, article in enumerate(articles):
        for attribute, triggers in attributes.items():
            examples[attribute].add(number, article, triggers)
    classifiers = {attribute: fit(attribute, attributes[attribute], examples[attribute]) for attribute in attributes}
    details = {attribute: made.model_dump(exclude={"weights", "bias"}) for attribute, made in classifiers.items()}
    with store.new_model(name, store.Manifest(kind="attributes", trained_on=["Wikipedia"], details=details)) as folder:
        numbers = {attribute: made.model_dump() for attribute, made in classifiers.items()}
        (folder / CLASSIFIERS).write_text(json.dumps(numbers) + "\n", encoding="utf-8")
    return classifiers
