"""The `certigym` command. Each command imports what it needs only when it runs."""

import io
import signal
import sys
from functools import partial
from types import FrameType

import typer

from certigym.cli import build, calibrate, compare, evaluate, files, listing, show, validate
from certigym.cli.output import EXIT_BAD_INPUT, EXIT_FAILED, note
from certigym.errors import BadInput, GenerationFailed, Unproved, WrongInstance

app = typer.Typer(
    help="Constraint-puzzle environments with exact rewards.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
command_with_options = partial(
    app.command,
    context_settings={"ignore_unknown_options": True},
    epilog="Environment options go in flags (--seed 3) or in -a; `certigym list ENV` has them.",
)
app.command("list")(listing.list_environments)
command_with_options("eval")(evaluate.evaluate)
command_with_options("show")(show.show)
command_with_options("build")(build.build)
command_with_options("grade")(files.grade)
app.command("solve")(files.solve)
command_with_options("validate")(validate.validate)
command_with_options("calibrate")(calibrate.calibrate)
app.command("compare")(compare.compare)


def main() -> None:
    signal.signal(signal.SIGTERM, _as_ctrl_c)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (BadInput, OSError) as error:
        note(f"error: {error}")
        sys.exit(EXIT_BAD_INPUT)
    except MemoryError:
        note("error: out of memory; give fewer tasks, or a file with shorter lines")
        sys.exit(EXIT_FAILED)
    except (GenerationFailed, Unproved, WrongInstance) as error:
        note(f"error: {error}")
        sys.exit(EXIT_FAILED)


def _as_ctrl_c(number: int, frame: FrameType | None) -> None:
    """So worker processes end and no partial file stays. asyncio has a handler of its own."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)
