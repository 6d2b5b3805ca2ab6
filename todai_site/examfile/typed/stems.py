"""Finding the question that stands over a list of options."""

import re

from todai_site.examfile.typed import cues
from todai_site.examfile.typed.lines import Line
from todai_site.examfile.typed.lists import Run
from todai_site.examfile.typed.outline import PROSE, Outline, are_sentences, is_turn

LONGEST = 70  # words
MOST_BLOCKS = 4


def find_stem(outline: Outline, options: Run, taken: set[Line]) -> list[Line]:
    """From its number down to the options, or else the one unnumbered line over them that asks."""
    if not options.markers[0].first and options.alphabet == "digits":
        return []
    block = outline.above(options.items[0])
    if block and cues.LABEL.match(block.text):
        block = outline.above(block)  # "Options:"
    stem: list[Line] = []
    while block and block not in taken and block.words <= LONGEST and len(stem) < MOST_BLOCKS:
        if block.marker and _numbers_question(outline, block, options, directly=not stem):
            return [block, *stem]
        if block.marker or any(cue.match(block.text) for cue in (cues.HEADINGS_LABEL, cues.RANGE, cues.PART)):
            break
        stem.insert(0, block)
        block = outline.above(block)
    return stem[-1:] if stem and _asks(outline, stem[-1], options, taken) else []


def _numbers_question(outline: Outline, block: Line, options: Run, directly: bool) -> bool:
    assert block.marker and block.run
    if block.marker.word:
        return block.marker.word == "question"
    if not (block.marker.numeric or (directly and not block.rest)) or outline.words[block.run] >= PROSE:
        return False
    if len(block.run.items) == 1 or outline.are_questions(block.run):
        return True
    # Only this one of its list is over options: a question after open ones, or a passage's last paragraph.
    if not directly:
        return (
            not are_sentences(block.run)
            and options.words < 20
            and cues.asks(outline.blocks[outline.index[options.items[0]] - 1].text)
        )
    return options.words < 20 and (cues.asks(block.text) or not are_sentences(block.run))


def _asks(outline: Outline, block: Line, options: Run, taken: set[Line]) -> bool:
    above = outline.above(block)
    if outline.instructs(block):
        return bool(re.search(r"(?i)\bbest (?:title|summary)|\b(?:blank|gap)\s*\W?\d|\[\s*\d+\s*\]", block.text))
    if is_turn(block) and not cues.QUESTION_LABEL.match(block.text):
        return False
    if above and is_turn(above) and re.search(rf"{cues.GAP}|{cues.BOX.pattern}", block.text):
        return False  # the turn goes on
    passage_besides = max(outline.longest_unmarked, *outline.words.values()) > 1.5 * options.words
    if options.words > 20 or (options.words > 8 and not passage_besides):
        return False  # a title over short paragraphs
    alike = bool(above and above in taken and above.run and above.run.alphabet == options.alphabet)
    unfinished = not cues.SENTENCE_END.search(block.text) and (options.items[0].rest[:1].islower() or alike)
    return cues.asks(block.text) or (unfinished and options.alphabet != "roman")
