"""How long a chapter is, and how long its two parts take a first-time reader."""

from itertools import takewhile

from lecture_code._manuscript._jupyter import _COMMENT, plain

UNSEEN = {"hide-input", "remove-cell", "remove-input", "exercise-solution"}
WORDS_A_MINUTE, LINES_A_MINUTE = 140, 8
MINUTES_EACH = {"equation": 2, "figure": 1, "question": 1}


def shown(page, cells):
    """The prose and captions of these cells, and their visible code."""
    prose = [
        _COMMENT.sub("", plain(page.cells[index].source))
        for index in cells
        if page.cells[index].cell_type == "markdown"
    ]
    prose += [figure.text for figure in page.of("figure") if figure.cell in cells]
    code = [
        source
        for index, source in page.code.items()
        if index in cells and not UNSEEN & {*page.tags(index)}
    ]
    return "\n".join(prose), "\n".join(code)


def words(page, cells):
    return len("\n".join(shown(page, cells)).split())


def parts(page):
    """The cells of "See it and use it", and the rest as far as the exercises."""

    def above(title):
        before = takewhile(
            lambda p: (p.kind, p.title) != ("section", title), page.parts
        )
        return {part.cell for part in before}

    build = next(s.title for s in page.of("section") if s.title.startswith("Build it"))
    return above(build), above("Exercises") - above(build)


def minutes(page, cells):
    """An estimate, to the nearest five."""
    prose, code = shown(page, cells)
    total = len(prose.split()) / WORDS_A_MINUTE
    total += sum(bool(line.strip()) for line in code.splitlines()) / LINES_A_MINUTE
    total += sum(MINUTES_EACH.get(p.kind, 0) for p in page.parts if p.cell in cells)
    return 5 * round(total / 5)
