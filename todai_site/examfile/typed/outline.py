"""The page as blocks, and what can be told of a block from its neighbours."""

from todai_site.examfile.typed import cues
from todai_site.examfile.typed.lines import Line
from todai_site.examfile.typed.lists import Run

PROSE = 40  # words: a list with longer items is a passage, wherever it stands


def is_turn(block: Line) -> bool:
    speaker = not block.marker and cues.SPEAKER.match(block.text)
    return bool(speaker) and not (cues.NOTE.match(block.text) or cues.TITLE_LABEL.match(block.text))


def are_sentences(run: Run) -> bool:
    return sum(bool(cues.FULL_STOP.search(item.rest[-10:])) for item in run.items) > len(run.items) / 2


class Outline:
    def __init__(self, blocks: list[Line]) -> None:
        self.blocks = blocks
        self.index = {block: at for at, block in enumerate(blocks)}
        self.runs = [block.run for block in blocks if block.run and block.run.items[0] is block]
        self.words = {run: self._words_with_sequels(run) for run in self.runs}
        self.longest_unmarked = max((block.words for block in blocks if not block.run), default=0)
        self.turns = sum(map(is_turn, blocks))
        self._instructing = {run for run in self.runs if self._numbers_instructions(run)}

    def _numbers_instructions(self, run: Run) -> bool:
        found = [cues.is_instruction(item.rest) for item in run.items]
        return all(found) or (found[0] and run.alphabet != "digits" and self.opens_options(run.items[0]))

    def _words_with_sequels(self, run: Run) -> float:
        """An item's mean length, with the unmarked paragraphs under it."""
        span = self.span(run)
        plain = all(block.run in (None, run) for block in span)
        return sum(block.words for block in span) / len(run.items) if plain else run.words

    def span(self, run: Run) -> list[Line]:
        return self.blocks[self.index[run.items[0]] : self.index[run.items[-1]] + 1]

    def above(self, block: Line) -> Line | None:
        return self.blocks[self.index[block] - 1] if self.index[block] else None

    def below(self, block: Line) -> Line | None:
        return self.blocks[self.index[block] + 1] if block is not self.blocks[-1] else None

    def opens_options(self, block: Line) -> bool:
        below = self.below(block)
        if not (below and below.run and below.marker) or below.run is block.run:
            return False
        return below.marker.first and self.words[below.run] < PROSE

    def are_questions(self, run: Run) -> bool:
        """A passage's last paragraph may stand over a list too, but not its others."""
        opening = [item for item in run.items if self.opens_options(item)]
        numbered = run.alphabet == "digits" or not run.words
        return numbered and bool(opening) and (len(run.items) == 1 or opening != run.items[-1:])

    def instructs(self, block: Line) -> bool:
        """An instruction may be numbered, as `B. Choose…` is, but is no item of a passage or of options."""
        if not block.run or not block.marker:
            return cues.is_instruction(block.text)
        if block.marker.word == "question":
            return cues.is_instruction(block.rest) if block.rest else not self.opens_options(block)
        return block.run in self._instructing
