"""The commands for problem sets. Each imports what it needs only when it runs."""

import argparse
from contextlib import suppress
from pathlib import Path

_MARKS = "the folder that `mark` filled"


def add_commands(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> None:
    summary = "make the student's and the marker's notebook from each problem set"
    handouts = commands.add_parser("handouts", help=summary, description=summary)
    handouts.add_argument(
        "masters", metavar="MASTERS", type=_path, help="a master, or a folder of them"
    )
    handouts.add_argument("out", metavar="OUT", type=_path, help="the folder to fill")
    handouts.add_argument(
        "--seed", type=_natural, default=0, help="picks the class's numbers (default 0)"
    )
    handouts.add_argument(
        "--short", action="store_true", help="set a selection, of about three hours"
    )
    handouts.set_defaults(run=_run_handouts)

    summary = "mark the students' code, running each notebook in a sandbox"
    mark = commands.add_parser("mark", help=summary, description=summary)
    mark.add_argument(
        "marker", metavar="MARKER", type=_path, help="the marker's notebook"
    )
    mark.add_argument(
        "submissions", metavar="SUBMISSIONS", type=_path, help="a zip file or a folder"
    )
    mark.add_argument("out", metavar="OUT", type=_path, help="a new folder, for marks")
    mark.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_positive,
        default=60,
        help="the time allowed for one statement or test (default 60)",
    )
    mark.add_argument(
        "--memory",
        metavar="MB",
        type=_positive,
        default=2000,
        help="the memory allowed for one submission (default 2000)",
    )
    mark.set_defaults(run=_run_mark)

    summary = "mark the written answers in a browser, without seeing the names"
    written = commands.add_parser("written", help=summary, description=summary)
    written.add_argument("marks", metavar="MARKS", type=_path, help=_MARKS)
    written.set_defaults(run=_run_written)

    summary = "add up the marks, pack the feedback, and fill in a grading sheet"
    back = commands.add_parser("return", help=summary, description=summary)
    back.add_argument("marks", metavar="MARKS", type=_path, help=_MARKS)
    back.add_argument("out", metavar="OUT", type=_path, help="a new folder")
    back.add_argument(
        "--sheet", metavar="CSV", type=_path, help="as Moodle or Canvas gave it"
    )
    back.add_argument("--column", metavar="NAME", help="the assignment, in Canvas")
    back.set_defaults(run=_run_return)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _natural(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"give a whole number, {least} or more")
    return int(text)


def _positive(text: str) -> int:
    return _natural(text, 1)


def _run_handouts(args: argparse.Namespace) -> None:
    from lecture_code._course._handouts import write_handouts

    write_handouts(args.masters, args.out, args.seed, short=args.short)


def _run_mark(args: argparse.Namespace) -> None:
    from lecture_code._course._marking import mark_class
    from lecture_code._course._running import Limits

    limits = Limits(args.timeout, args.memory)
    mark_class(args.marker, args.submissions, args.out, limits)


def _run_written(args: argparse.Namespace) -> None:
    from lecture_code._course._written import server

    made, address = server(args.marks)
    print(f"Open {address}\nEach mark is saved as you go. Ctrl+C stops.", flush=True)
    with made, suppress(KeyboardInterrupt):
        made.serve_forever()


def _run_return(args: argparse.Namespace) -> None:
    from lecture_code._course._returning import hand_back

    hand_back(args.marks, args.out, args.sheet, args.column)
