"""The console script."""

import io
import logging
import os
import signal
import sys

# Before numpy loads: the matrices are small, and idle BLAS threads would only take cores from --jobs.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_variable, os.environ.get("OMP_NUM_THREADS", "1"))

import typer  # noqa: E402

from ..errors import PersonCorefError  # noqa: E402
from ..output.escaping import escape_control_characters  # noqa: E402
from . import anonymize, config, deanonymize, evaluate, people, project, run  # noqa: E402

app = typer.Typer(
    help="Person name recognition, coreference resolution and pseudonymization for Russian.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("run")(run.run_pipeline)
app.command("people")(people.list_people)
app.command("anonymize")(anonymize.anonymize_files)
app.command("deanonymize")(deanonymize.deanonymize_files)
app.command("config")(config.write_config)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(project.app, name="project")


def main() -> None:
    """Run the command line. A user error prints one line and exits with status 2."""
    for name in ("SIGTERM", "SIGHUP"):  # unwind the stack, so that temporary files are removed and workers stopped
        signal_number = getattr(signal, name, None)
        if signal_number and signal.getsignal(signal_number) is not signal.SIG_IGN:  # nohup ignores SIGHUP
            signal.signal(signal_number, lambda received, _: sys.exit(128 + received))
    for stream in (sys.stdout, sys.stderr):  # a Windows console or pipe may lack Cyrillic
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("personcoref: %(message)s"))
    logging.getLogger("spacy_ru_personcoref").addHandler(handler)
    try:
        app()
    except (PersonCorefError, OSError) as error:
        typer.echo(escape_control_characters(f"personcoref: {error}"), err=True)
        sys.exit(2)
