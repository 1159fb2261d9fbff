"""The `kata` command. Each subcommand imports what it needs when it runs, so that help is quick."""

import atexit
import gc
import os
from typing import Any

import click

from checker.cli import (
    checking,
    grading,
    lab,
    learning,
    quiz,
    setup,
    show,
    site,
    submit,
    update,
    verify,
)
from checker.course import CourseError

# The headings of `kata --help`, with each one's commands in the order in which they are needed.
READERS = {
    "For learners": (
        "watch check list hint solution answers try show lab swap reset undo update submit"
    ),
    "For learners and instructors": "init quiz",
    "For instructors and authors": "verify grade gradescope site",
}


class Refusal(click.ClickException):
    exit_code = 2


class Kata(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in READERS.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(limit=100))
                for name in names.split()
                if name in self.commands
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise Refusal(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when a pager or `head` has seen enough.
        except OSError as error:
            raise Refusal(str(error)) from error


@click.group(
    cls=Kata,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="bellman-katas")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Learn dynamic programming for Markov decision processes, one test at a time.

    Run `kata` alone to begin: it names the file to edit, and checks it at every save.
    """
    # The checks' matrices are tiny: a pool of threads would only slow NumPy's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HYPOTHESIS_NO_PLUGINS", "1")  # A plugin could change the cases.
    atexit.register(gc.freeze)  # Collecting garbage on the way out would only delay the prompt.
    if ctx.invoked_subcommand is None:
        ctx.invoke(checking.watch if checking.in_terminal() else checking.list_)


for module in (checking, learning, quiz, show, lab, submit, setup, site, update, verify, grading):
    for command in module.COMMANDS:
        main.add_command(command)
