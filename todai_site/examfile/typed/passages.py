"""Gathering the page's prose into passages, and giving each its tasks."""

import re
from bisect import bisect
from dataclasses import dataclass, field

from todai_site.examfile.messages import gettext as _
from todai_site.examfile.typed import cues
from todai_site.examfile.typed.layout import Headings, Layout, Question
from todai_site.examfile.typed.lines import Line, Unclear, tidy
from todai_site.examfile.typed.outline import is_turn

STANDFIRST = 30  # words: what is shorter, over labelled paragraphs, is no paragraph
_LEADING_GAP = re.compile(rf"^(?:(?:[(\[]?\d{{1,3}}[)\].]?\s*)?{cues.GAP}\s*)+")


@dataclass
class Paragraph:
    line: int
    name: str  # as the page labels it, if it does
    text: str


@dataclass(eq=False)
class Passage:
    blocks: list[Line]
    title: Line | None = None
    tasks: list[Question | Headings] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.blocks[0].number

    @property
    def words(self) -> int:
        return sum(block.words for block in self.blocks)

    @property
    def labelled(self) -> bool:
        return any(block.marker for block in self.blocks)

    @property
    def is_discussion(self) -> bool:
        turns = sum(map(is_turn, self.blocks))
        return turns >= 2 and turns >= len(self.blocks) / 3

    def paragraphs(self) -> list[Paragraph]:
        """Unlabelled text between two labels belongs to the first."""
        labelled = [at for at, block in enumerate(self.blocks) if block.marker]
        in_sections = bool(labelled) and labelled[-1] - labelled[0] >= len(labelled)
        found: list[Paragraph] = []
        for at, block in enumerate(self.blocks):
            if block.marker:
                found.append(Paragraph(block.number, block.marker.name, tidy(_LEADING_GAP.sub("", block.rest))))
            elif labelled and found and found[-1].name and (in_sections or not block.after_gap or not found[-1].text):
                found[-1].text = tidy(f"{found[-1].text} {block.text}")
            else:
                found.append(Paragraph(block.number, "" if labelled else str(at + 1), tidy(block.text)))
        return found


def find_passages(layout: Layout) -> list[Passage]:
    """Those with tasks. What else was taken for prose is added to `layout.skipped`."""
    parts = sorted(block.number for block in layout.instructions if cues.PART.match(block.text))
    groups = _groups(layout, parts)
    titles = [group for group in groups if all(map(_is_title, group))]
    passages = [_trimmed(group, layout) for group in groups if group not in titles]
    most = max((passage.words for passage in passages), default=0)
    strays = [passage for passage in passages if passage.words < min(40, most / 3) and not passage.labelled]
    passages = [passage for passage in passages if passage not in strays]
    if passages and titles and titles[0][0].number < passages[0].line and not passages[0].title:
        passages[0].title = titles[0].pop(0)
    if not passages:
        raise Unclear(layout.tasks[0].line, _("there is no passage for this to ask about"))
    for part in sorted({bisect(parts, task.line) for task in layout.tasks}):
        tasks = [task for task in layout.tasks if bisect(parts, task.line) == part]
        near = [passage for passage in passages if bisect(parts, passage.line) == part]
        _share(tasks, near or [p for p in passages if p.line < tasks[0].line][-1:] or passages[:1], layout)
    unused = [passage for passage in [*strays, *passages] if not passage.tasks]
    layout.skipped += [block for group in titles for block in group]
    layout.skipped += [block for passage in unused for block in (passage.title, *passage.blocks) if block]
    return [passage for passage in passages if passage.tasks]


def _groups(layout: Layout, parts: list[int]) -> list[list[Line]]:
    tasks = [task.line for task in layout.tasks]
    breaks = sorted([*tasks, *parts, *(block.number for block in layout.other_tasks)])
    fences = sorted([*parts, *(block.number for block in layout.instructions)])
    groups: list[list[Line]] = []
    last_item: Line | None = None
    has_headings = any(isinstance(task, Headings) for task in layout.tasks)
    for block in layout.prose:
        group = groups[-1] if groups else []
        end = group[-1].number if group else 0
        apart = bisect(breaks, end) != bisect(breaks, block.number - 1)
        if block.run and block is block.run.items[0] and not (apart or has_headings) and _is_under_way(group):
            for item in block.run.items:
                item.unmark()  # a list within the passage
        if (
            last_item
            and last_item.run
            and last_item is not last_item.run.items[-1]
            and block.run in (None, last_item.run)
        ):
            apart = False
        elif apart and group and any(map(is_turn, group[-3:])) and is_turn(block):
            asked = any(isinstance(t, Question) and end < t.line < block.number and _has_text(t) for t in layout.tasks)
            apart = asked or bisect(parts, end) != bisect(parts, block.number)
        elif (block.run and last_item and block.run is not last_item.run) or (
            group and all(map(_is_title, group)) and bisect(fences, end) != bisect(fences, block.number)
        ):
            apart = True
        if apart or not groups:
            groups.append([])
            last_item = None
        groups[-1].append(block)
        last_item = block if block.run else last_item
    return groups


def _is_under_way(group: list[Line]) -> bool:
    return sum(not _is_title(block) for block in group[:20]) > 1


def _has_text(question: Question) -> bool:
    return any(block.words > 2 and not cues.is_instruction(block.rest) for block in question.stem)


def _is_title(block: Line) -> bool:
    if block.marker or (cues.TITLE_LABEL.match(block.text) and block.words <= 20):
        return not block.marker
    return block.heading or (
        block.words <= 20 and not re.search(r"""[.,。]["'”’)]*$""", block.text[-10:]) and not _says(block)
    )


def _says(block: Line) -> bool:
    """A turn, or a sentence that opens a story, rather than a title such as `Sleep: Why We Need It`."""
    capitals = sum(word[0].isupper() for word in block.text.split()) > block.words / 2
    return not capitals and (
        block.text.endswith(('"', "”"))
        or (is_turn(block) and cues.asks(block.text))
        or (block.words > 12 and cues.asks(block.text))
    )


def _looks_like_title(block: Line) -> tuple[bool, bool]:
    """Rather than a site's menu, a date or a subtitle."""
    said = block.heading or bool(cues.TITLE_LABEL.match(block.text)) or block.text.isupper()
    return said, not re.search(r"[>»|]|:$|\d{4}", block.text)


def title_text(block: Line) -> str:
    return tidy(cues.TITLE_LABEL.sub("", block.text, count=1) if cues.TITLE_LABEL.match(block.text) else block.text)


def _trimmed(group: list[Line], layout: Layout) -> Passage:
    """Without the titles over it and the scraps under it."""
    passage = Passage(list(group))
    blocks = passage.blocks
    first = next((block.marker for block in blocks if block.marker), None)
    speaking = passage.is_discussion
    titles: list[Line] = []
    while len(blocks) > 1 and not blocks[0].marker:
        block = blocks[0]
        if (
            speaking
            and is_turn(block)
            and not block.heading
            and (cues.SENTENCE_END.search(block.text) or not _is_title(block))
        ):
            break
        if _is_title(block):
            titles.append(blocks.pop(0))
        elif (first and first.first and blocks[1].marker and block.words < STANDFIRST) or (
            speaking and block.words < 2 * STANDFIRST
        ):
            layout.skipped.append(blocks.pop(0))
        else:
            break
    while len(blocks) > 1 and (first or blocks[-1].heading) and _is_title(blocks[-1]):
        layout.skipped.append(blocks.pop())
    if titles:
        passage.title = max(titles, key=_looks_like_title)
        layout.skipped += [block for block in titles if block is not passage.title]
    return passage


def _share(tasks: list[Question | Headings], passages: list[Passage], layout: Layout) -> None:
    """Tasks all follow their passages, or all come before them."""
    lines = [passage.line for passage in passages]
    before = [bisect(lines, task.line) for task in tasks]  # how many passages start before each
    labelled = [passage for passage in passages if passage.labelled]
    if len(passages) == 1:
        owners = [passages[0]] * len(tasks)
    elif len(labelled) == 1 and all(isinstance(task, Headings) for task in tasks):
        owners = labelled * len(tasks)
    elif set(before) == set(range(len(passages))):
        owners = [passages[count] for count in before]
    elif min(before) > 0 and all(
        count in before
        or any(line < block.number for block in layout.other_tasks if bisect(lines, block.number) == count)
        for count, line in enumerate(lines, 1)
    ):
        owners = [passages[count - 1] for count in before]
    else:
        cause = _(
            "a second passage seems to start here (the first is at line %(first)s), and it is unclear which one "
            "the questions ask about. Remove one, or put “Passage 1” and “Passage 2” over them and their questions"
        )
        raise Unclear(lines[1], cause % {"first": lines[0]})
    for task, owner in zip(tasks, owners, strict=True):
        owner.tasks.append(task)
