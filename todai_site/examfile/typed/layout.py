"""What each block of the page is: passage, question, list of headings, instruction, or something to skip."""

import re
from dataclasses import dataclass, field

from todai_site.examfile.messages import gettext as _
from todai_site.examfile.typed import cues
from todai_site.examfile.typed.lines import Line, Unclear
from todai_site.examfile.typed.lists import Run
from todai_site.examfile.typed.other_tasks import find_other_tasks
from todai_site.examfile.typed.outline import PROSE, Outline, are_sentences, is_turn
from todai_site.examfile.typed.stems import find_stem

TABLE_GAP = re.compile(rf"[-–—:→]?\s*(?:{cues.GAP}\s*)?(?:[(\[]\s*(\d{{1,3}})\s*[)\]]|(\d\d))?\s*(?:{cues.GAP})?")


@dataclass(eq=False)
class Question:
    stem: list[Line]  # empty where the options stand under a speaker's turn
    options: Run

    @property
    def line(self) -> int:
        return (self.stem or self.options.items)[0].number


@dataclass(eq=False)
class Headings:
    options: list[Line]
    alphabet: str
    announced: bool  # by a label or an instruction

    @property
    def line(self) -> int:
        return self.options[0].number


@dataclass
class Layout:
    prose: list[Line] = field(default_factory=list)  # with titles, and stray lines too
    tasks: list[Question | Headings] = field(default_factory=list)
    tables: list[Run] = field(default_factory=list)  # of paragraphs and their blanks
    instructions: list[Line] = field(default_factory=list)
    other_tasks: list[Line] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)


def lay_out(blocks: list[Line]) -> Layout:
    return _Sorter(blocks).sort()


class _Sorter(Outline):
    def __init__(self, blocks: list[Line]) -> None:
        super().__init__(blocks)
        self.layout = Layout()
        self.taken: set[Line] = set()

    def sort(self) -> Layout:
        layout, other = self.layout, find_other_tasks(self)
        lists = [run for run in self.runs if run.items[0] not in other]
        undecided = [run for run in lists if not (self.take_table(run) or self.take_task(run))]
        self.take_unmarked_headings()
        self.settle([run for run in undecided if self.taken.isdisjoint(run.items) and not self.instructs(run.items[0])])
        for block in self.blocks:
            if block in self.taken:
                continue
            if block in other:
                layout.other_tasks.append(block)
            elif self.instructs(block):
                layout.instructions.append(block)
            elif block.marker or cues.NOTE.match(block.text):
                layout.skipped.append(block)
            else:
                layout.prose.append(block)
        self.take_back_asides()
        layout.prose.sort(key=self.index.__getitem__)
        layout.instructions.sort(key=self.index.__getitem__)
        layout.tasks.sort(key=lambda task: task.line)
        return layout

    def take_table(self, run: Run) -> bool:
        """`(1) Introduction`, `(2) [52]`, …"""
        gaps = [item for item in run.items if TABLE_GAP.fullmatch(item.rest)]
        if len(gaps) < 2 or self.words[run] > 8 or run.alphabet == "circled":
            return False
        numbers_to_choose = all(item.rest.isdecimal() for item in gaps) and find_stem(self, run, self.taken)
        if any(map(self.opens_options, run.items[:-1])) or (run.markers[0].first and numbers_to_choose):
            return False
        self.layout.tables.append(run)
        self.taken.update(run.items)
        return True

    def take_task(self, run: Run) -> bool:
        """A list under a question, a speaker's turn or a word about headings."""
        first = run.items[0]
        if self.words[run] >= PROSE or first in self.taken or self.are_questions(run):
            return False
        stem = find_stem(self, run, self.taken)
        said = " ".join(block.text for block in stem)
        if self.instructs(first) and not stem:
            return False
        if cues.asks_for_headings(said) if stem else self.is_announced(run):
            self.layout.instructions += stem
            self.layout.tasks.append(Headings(self.take_options(run), run.alphabet, announced=True))
        elif cues.SEVERAL_ANSWERS.search(said):
            self.layout.other_tasks += [*stem, *self.take_options(run)]
        elif stem or self.is_in_discussion(run):
            self.take_options(run)
            self.layout.tasks.append(Question(stem, run))
        else:
            return False
        self.taken.update(stem)
        return True

    def is_announced(self, run: Run) -> bool:
        """By a label, or by an instruction, which may as well stand over a passage of short sentences."""
        said: list[str] = []
        block = run.items[0]
        while (above := self.above(block)) and self.instructs(above) and len(said) < 6:
            said.append((block := above).text)
        labelled = bool(said and cues.HEADINGS_LABEL.match(said[0]))
        return labelled or (bool(cues.ABOUT_HEADINGS.search(" ".join(said))) and not are_sentences(run))

    def is_in_discussion(self, run: Run) -> bool:
        """A blank's options stand under its turn, under a later one, or under the last options."""
        at = self.index[run.items[0]]
        if not at or not run.markers[0].first or self.turns < 2:
            return False
        above, last = self.blocks[at - 1], self.layout.tasks[-1] if self.layout.tasks else None
        if isinstance(last, Question) and not last.stem and above is last.options.items[-1]:
            return True
        return not above.marker and any(map(is_turn, self.blocks[max(0, at - 4) : at]))

    def take_options(self, run: Run) -> list[Line]:
        item = run.items[0]
        if not run.markers[0].first:
            cause = _("the options start at %(name)s, so the first is missing")
            raise Unclear(item.number, cause % {"name": run.markers[0].name})
        if len(run.items) < 2:
            raise Unclear(item.number, _("only one option was found here. Give each its own line and marker"))
        run.check_order()
        for block in self.span(run):
            if block.run is run:
                item = block
            elif cues.NOTE.match(block.text):
                continue
            elif block.marker or block.words > 20 or cues.asks(block.text) or is_turn(block):
                raise Unclear(block.number, _("this line stands among the options, but is not one of them"))
            else:
                item.absorb(block)
            self.taken.add(block)
        return run.items

    def take_unmarked_headings(self) -> None:
        """Pasting often loses a word processor's own numbers."""
        for at, label in enumerate(self.blocks):
            options: list[Line] = []
            for block in self.blocks[at + 1 : at + 40] if cues.HEADINGS_LABEL.match(label.text) else []:
                spaced = len(options) > 1 and block.after_gap and not options[-1].after_gap
                if block.marker or block.heading or block.words > 20 or spaced or self.instructs(block):
                    break
                options.append(block)
            if len(options) >= 3:
                self.taken.update(options)
                self.layout.tasks.append(Headings(options, "", announced=True))

    def settle(self, runs: list[Run]) -> None:
        """Of the lists that nothing introduces, the long are passages, and a short one may be headings."""
        longest = max(map(self.words.__getitem__, runs), default=0)
        unmarked = [b.words for b in self.blocks if not b.run and b not in self.taken and not self.instructs(b)]
        announced = any(isinstance(task, Headings) for task in self.layout.tasks)
        has_tasks = bool(self.layout.tasks)
        for run in runs:
            words = self.words[run]
            outweighs = words > 0.6 * longest and words * len(run.items) > 0.6 * sum(unmarked)
            if words >= PROSE or (words >= 6 and are_sentences(run) and outweighs):
                run.check_order()
                self.layout.prose += run.items
                self.taken.update(run.items)
            elif self.could_be_headings(run) and (
                run.alphabet == "roman" or not (announced or (has_tasks and (are_sentences(run) or self.is_inset(run))))
            ):
                self.layout.tasks.append(Headings(self.take_options(run), run.alphabet, announced=False))

    def could_be_headings(self, run: Run) -> bool:
        asking = run.alphabet == "digits" and all(cues.asks(item.text) for item in run.items)
        return len(run.items) > 1 and run.markers[0].first and not asking

    def is_inset(self, run: Run) -> bool:
        """A list within a passage, as in an advertisement."""
        around = self.above(run.items[0]), self.below(run.items[-1])
        return all(block and not block.marker and not cues.is_signpost(block.text) for block in around)

    def take_back_asides(self) -> None:
        """Between two unmarked paragraphs, a list, or advice that reads like an instruction, is the passage's own."""
        layout = self.layout
        prose, loose = set(layout.prose), {*layout.skipped, *layout.instructions}
        between: list[Line] | None = None
        for block in self.blocks:
            if block in prose:
                for aside in between if between and not block.marker else []:
                    aside.unmark()
                    layout.prose.append(aside)
                between = [] if block.words >= 20 or between is not None else None
            elif (
                between is not None
                and block in loose
                and not (cues.is_signpost(block.text) or block.text.endswith("?"))
            ):
                between.append(block)
            else:
                between = None
        prose = set(layout.prose)
        layout.skipped = [block for block in layout.skipped if block not in prose]
        layout.instructions = [block for block in layout.instructions if block not in prose]
