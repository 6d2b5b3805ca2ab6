"""The methods for whole exams, by their names as solvers."""

from solvers.methods import parameters as schemas
from solvers.parameters import Parameters
from solvers.question_types import TypeName
from solvers.spec import Spec


def _method(path: str, schema: type[Parameters], *types: TypeName) -> Spec:
    return Spec(f"solvers.methods.{path}", schema, types, step=10)


METHODS = {
    "odd-word": Spec("solvers.methods.sounds:OddWordOut", Parameters, ("sound",)),
    "gap-likelihood": _method("gaps:GapLikelihood", schemas.DecoderParameters, "gap"),
    "word-order": _method("word_order:WordOrder", schemas.DecoderParameters, "order"),
    "unneeded-sentence": _method("unneeded:UnneededSentence", schemas.DecoderParameters, "unneeded"),
    "event-order": _method("events:EventOrder", schemas.EventParameters, "order"),
    "lettered": _method("lettered:Lettered", schemas.LetteredParameters, "reading", "gap", "truth", "match", "several"),
    "supported-option": _method("support:SupportedOption", schemas.ClassifierParameters, "reading", "several"),
    "paraphrase": Spec("solvers.methods.paraphrase:Paraphrase", Parameters, ("reading", "several")),
    "asked-verdict": _method("truth:AskedVerdict", schemas.VerdictParameters, "truth"),
    "inference": _method("truth:ClassifiedVerdict", schemas.InferenceParameters, "truth"),
    "closest-part": _method("parts:ClosestPart", schemas.FinderParameters, "match"),
    "ranked-part": _method("parts:RankedPart", schemas.RankerParameters, "match"),
    "passage-words": _method("spans:PassageWords", schemas.SpanParameters, "words"),
}
