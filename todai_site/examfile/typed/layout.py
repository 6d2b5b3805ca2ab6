"""What each block of the page is: passage, question, list of headings, instruction, or something to skip."""

import re
from dataclasses import dataclass, field

from todai_site.examfile.messages import gettext as _
from todai_site.examfile.typed import cues
from todai_site.examfile.typed.lines import Line, Unclear
from todai_site.examfile.typed.lists import Run

PROSE = 40  # words: a list with longer items is a passage, wherever it stands
LONGEST_STEM = 70  # words
BOX = re.compile(r"\[\s*(\d{1,3})\s*\]")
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


def is_turn(block: Line) -> bool:
    speaker = not block.marker and cues.SPEAKER.match(block.text)
    return bool(speaker) and not (cues.NOTE.match(block.text) or cues.TITLE_LABEL.match(block.text))


def _sentences(run: Run) -> bool:
    return sum(bool(re.search(r"""[.!]["'”’)]*$""", item.rest[-10:])) for item in run.items) > len(run.items) / 2


class _Sorter:
    def __init__(self, blocks: list[Line]) -> None:
        self.blocks = blocks
        self.index = {block: at for at, block in enumerate(blocks)}
        self.layout = Layout()
        self.taken: set[Line] = set()
        self.runs = [block.run for block in blocks if block.run and block.run.items[0] is block]
        self.words = {run: self.words_with_sequels(run) for run in self.runs}
        self.foreign = self.find_other_tasks()

    def words_with_sequels(self, run: Run) -> float:
        """An item's mean length, with the unmarked paragraphs under it."""
        span = self.blocks[self.index[run.items[0]] : self.index[run.items[-1]] + 1][:500]
        plain = all(block.run in (None, run) for block in span)
        return sum(block.words for block in span) / len(run.items) if plain else run.words

    def above(self, block: Line) -> Line | None:
        return self.blocks[self.index[block] - 1] if self.index[block] else None

    def opens_options(self, block: Line) -> bool:
        below = self.blocks[self.index[block] + 1 : self.index[block] + 2]
        return any(
            b.run and b.marker and b.marker.first and b.run is not block.run and self.words[b.run] < PROSE
            for b in below
        )

    def instructs(self, block: Line) -> bool:
        """An instruction may be numbered, as `B. Choose…` is, but is no item of a passage or of options."""
        if not block.run or not block.marker:
            return cues.is_instruction(block.text)
        if not block.rest:
            return block.marker.word == "question" and not self.opens_options(block)
        return cues.is_instruction(block.rest) and (
            block.marker.word == "question" or all(cues.is_instruction(item.rest) for item in block.run.items)
        )

    def find_other_tasks(self) -> set[Line]:
        """From an instruction for another kind of task to whatever clearly is not part of it."""
        found: set[Line] = set()
        group: list[Line] = []  # the instructions that stand together
        inside = several = False
        for block in self.blocks:
            if self.instructs(block) and not (
                inside and cues.LABEL.match(block.text) and not cues.RANGE.match(block.text)
            ):
                if (
                    cues.RANGE.match(block.text)
                    or cues.PART.match(block.text)
                    or block.marker
                    or self.above(block) not in group
                ):
                    fresh = (
                        not inside
                        or not cues.INSTRUCTION.match(block.text)
                        or not re.match(r"(?i)write|N\.?B|in boxes|you may", block.text)
                    )
                    group, inside = ([], False) if fresh else (group, inside)
                group.append(block)
                said = " ".join(each.text for each in group[-8:])
                several = bool(cues.SEVERAL_ANSWERS.search(said))
                inside = bool(several or cues.OTHER_TASK.search(said)) and not cues.ABOUT_HEADINGS.search(said)
                if cues.HEADINGS_LABEL.match(block.text):
                    group, inside = [block], False
                if inside:
                    found.update(group[-8:])
                elif not cues.HEADINGS_LABEL.match(block.text):
                    found.difference_update(group[-8:])
            elif inside and self.ends_other_task(block, several):
                inside = False
                while (title := self.above(block)) and not title.marker and title not in group and title.words < 20:
                    if cues.SENTENCE_END.search(title.text) or cues.asks(title.text) or block.words < PROSE:
                        break
                    found.discard(block := title)
            elif inside:
                found.add(block)
        return found

    def ends_other_task(self, block: Line, several: bool) -> bool:
        if (block.run and block.marker and block.marker.first and not block.marker.weak) or (
            block.run and block.words >= PROSE
        ):
            if block.run and self.words[block.run] >= PROSE * 0.6 and not re.search(cues.GAP, block.text):
                return True
        if block.words >= PROSE and not re.search(rf"{cues.GAP}|[(\[]\s*\d+\s*[)\]]", block.text):
            return True
        return not several and bool(block.marker) and cues.asks(block.text) and self.opens_options(block)

    def sort(self) -> Layout:
        lists = [run for run in self.runs if run.items[0] not in self.foreign]
        undecided = [run for run in lists if not (self.take_table(run) or self.take_task(run))]
        self.take_unmarked_headings()
        self.settle([run for run in undecided if not self.taken.intersection(run.items)])
        for block in self.blocks:
            if block in self.taken:
                continue
            if block in self.foreign:
                self.layout.other_tasks.append(block)
            elif self.instructs(block):
                self.layout.instructions.append(block)
            elif block.marker or cues.NOTE.match(block.text):
                self.layout.skipped.append(block)
            else:
                self.layout.prose.append(block)
        self.layout.prose.sort(key=self.index.__getitem__)
        self.layout.tasks.sort(key=lambda task: task.line)
        return self.layout

    def take_table(self, run: Run) -> bool:
        """`(1) Introduction`, `(2) [52]`, …"""
        gaps = [item for item in run.items if TABLE_GAP.fullmatch(item.rest)]
        if len(gaps) < 2 or run.words > 8 or run.alphabet == "circled" or any(map(self.opens_options, run.items[:-1])):
            return False
        if self.words[run] > 12 or (
            all(item.rest.isdecimal() for item in gaps) and run.markers[0].first and self.stem_of(run)
        ):
            return False
        self.layout.tables.append(run)
        self.taken.update(run.items)
        return True

    def take_task(self, run: Run) -> bool:
        """A list under a question, a speaker's turn or a word about headings."""
        first = run.items[0]
        if self.words[run] >= PROSE or first in self.taken or self.is_questions(run):
            return False
        above = self.above(first)
        stem = self.stem_of(run)
        if self.instructs(first) and not stem:
            return False
        said = " ".join(block.text for block in stem) if stem else self.said_above(first)
        if (
            cues.asks_for_headings(said)
            if stem
            else cues.ABOUT_HEADINGS.search(said) or cues.HEADINGS_LABEL.match(said)
        ):
            if not stem and not (above and cues.HEADINGS_LABEL.match(above.text)) and _sentences(run):
                return False  # the instruction may as well stand over the passage
            self.layout.instructions += stem
            self.taken.update(stem)
            self.layout.tasks.append(Headings(self.take_options(run), run.alphabet, announced=True))
        elif stem or (above and self.awaits_options(above) and run.markers[0].first):
            self.taken.update(stem)
            self.take_options(run)
            if cues.SEVERAL_ANSWERS.search(said):
                self.layout.other_tasks += [*stem, *run.items]
            else:
                self.layout.tasks.append(Question(stem, run))
        else:
            return False
        return True

    def is_questions(self, run: Run) -> bool:
        opening = [item for item in run.items if self.opens_options(item)]
        return run.alphabet == "digits" and bool(opening) and (len(run.items) == 1 or opening != run.items[-1:])

    def awaits_options(self, above: Line) -> bool:
        """A discussion's options stand under the turn with the blank, under a later one, or under the last options."""
        tasks = self.layout.tasks
        if tasks and isinstance(last := tasks[-1], Question) and not last.stem and above is last.options.items[-1]:
            return True
        recent = self.blocks[max(0, self.index[above] - 3) : self.index[above] + 1]
        return not above.marker and any(map(is_turn, recent)) and sum(map(is_turn, self.blocks[:2000])) >= 2

    def said_above(self, block: Line) -> str:
        said: list[str] = []
        while (above := self.above(block)) and self.instructs(above) and len(said) < 6:
            said.insert(0, (block := above).text)
        return said[-1] if said and cues.HEADINGS_LABEL.match(said[-1]) else " ".join(said)

    def stem_of(self, run: Run) -> list[Line]:
        stem: list[Line] = []
        block = self.above(run.items[0])
        if not run.markers[0].first and run.alphabet == "digits":
            return []
        if block and cues.LABEL.match(block.text):
            block = self.above(block)  # "Options:"
        while block and block not in self.taken and block.words <= LONGEST_STEM and len(stem) < 3:
            if block.marker and block.run:
                if self.numbers_question(block, run):
                    return [block, *stem]
                break
            if cues.HEADINGS_LABEL.match(block.text) or cues.RANGE.match(block.text) or cues.PART.match(block.text):
                return stem[-1:] if stem and self.asks(stem[-1], run) else []
            stem.insert(0, block)
            block = self.above(block)
        return stem[-1:] if stem and self.asks(stem[-1], run) else []

    def numbers_question(self, block: Line, options: Run) -> bool:
        assert block.marker and block.run
        if block.marker.word == "question":
            return True
        if not block.marker.numeric or block.marker.word or self.words[block.run] >= PROSE:
            return False
        if len(block.run.items) == 1 or self.is_questions(block.run):
            return True
        # Only the last of its list is over options: a question after open ones, or a passage's last paragraph.
        after = self.blocks[self.index[block] + 1 : self.index[options.items[0]] + 1]
        return (
            len(after) == 1
            and (cues.asks(block.text) or (not _sentences(block.run) and options.words < 20 and block.run.words > 5))
            and not _sentences(options)
        ) or (block.text.endswith("?") and len(after) == 1 and options.words < 20)

    def asks(self, block: Line, options: Run) -> bool:
        """Whether an unnumbered line over a list is its question."""
        if is_turn(block) and not re.match(r"(?i)q(?:uestion)?\s*:", block.text):
            return False
        above = self.above(block)
        if (
            above
            and is_turn(above)
            and re.search(rf"{cues.GAP}|{BOX.pattern}", block.text)
            and not self.instructs(block)
        ):
            return False  # the turn goes on
        if options.words > 20 or (options.words > 8 and not self.has_passage_besides(options)):
            return False  # a title over short paragraphs
        if self.instructs(block):
            return bool(re.search(r"(?i)\bbest title|\b(?:blank|gap)\s*\W?\d|\[\s*\d+\s*\]", block.text))
        unfinished = not cues.SENTENCE_END.search(block.text) and options.items[0].rest[:1].islower()
        return cues.asks(block.text) or (unfinished and options.alphabet != "roman")

    def has_passage_besides(self, run: Run) -> bool:
        return any(block.words > 1.5 * run.words for block in self.blocks[:2000] if block.run is not run)

    def take_options(self, run: Run) -> list[Line]:
        first = run.items[0]
        if not run.markers[0].first:
            raise Unclear(
                first.number,
                _("the options start at %(name)s, so the first is missing") % {"name": run.markers[0].name},
            )
        if len(run.items) < 2:
            raise Unclear(first.number, _("only one option was found here. Give each its own line and marker"))
        run.check_order()
        item = first
        for block in self.blocks[self.index[first] : self.index[run.items[-1]] + 1]:
            if block.run is run:
                item = block
            elif block.marker or block.words > 20 or cues.asks(block.text) or is_turn(block):
                raise Unclear(block.number, _("this line stands among the options, but is not one of them"))
            elif cues.NOTE.match(block.text):
                continue
            else:
                item.absorb(block)
            self.taken.add(block)
        return run.items

    def take_unmarked_headings(self) -> None:
        """Pasting often loses a word processor's own numbers."""
        for at, label in enumerate(self.blocks):
            if not cues.HEADINGS_LABEL.match(label.text):
                continue
            options: list[Line] = []
            for block in self.blocks[at + 1 : at + 40]:
                spaced = len(options) > 1 and block.after_gap and not options[-1].after_gap
                if block.marker or block.heading or block.words > 20 or spaced or self.instructs(block):
                    break
                options.append(block)
            if len(options) >= 3:
                self.taken.update(options)
                self.layout.tasks.append(Headings(options, "", announced=True))

    def settle(self, runs: list[Run]) -> None:
        """Of the lists that nothing introduces, the long are passages, and a short one may be headings."""
        runs = [run for run in runs if not self.instructs(run.items[0])]
        longest = max([*(self.words[run] for run in runs), *(b.words for b in self.blocks if not b.run)], default=0)
        for run in runs:
            words = self.words[run]
            if words >= PROSE or (
                words >= 6 and _sentences(run) and (words > longest * 0.6 or self.is_only_list(run, runs))
            ):
                run.check_order()
                self.layout.prose += run.items
                self.taken.update(run.items)
            elif len(run.items) > 1 and run.markers[0].first and not all(cues.asks(item.text) for item in run.items):
                if (
                    not any(isinstance(task, Headings) and task.announced for task in self.layout.tasks)
                    or run.alphabet == "roman"
                ):
                    if run.alphabet == "roman" or not _sentences(run) or not self.layout.tasks:
                        self.layout.tasks.append(Headings(self.take_options(run), run.alphabet, announced=False))

    def is_only_list(self, run: Run, runs: list[Run]) -> bool:
        """Whether it outweighs both the other lists and the unmarked text."""
        unmarked = sum(b.words for b in self.blocks if not b.run and b not in self.taken and not self.instructs(b))
        return run is max(runs, key=self.words.__getitem__) and self.words[run] * len(run.items) > unmarked
