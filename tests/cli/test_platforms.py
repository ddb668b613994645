"""Consoles, processes and formats that differ between platforms."""

import subprocess
import sys

import pytest
from cli_helpers import SCRIPT, TEXT, CliProcess, invoke_run


@pytest.mark.parametrize("command", ["run", "anonymize"])
def test_help_on_console_without_cyrillic(tmp_path, command):
    process = CliProcess(tmp_path, command, "--help", stdout_encoding="cp1252")
    assert (process.wait(), process.stderr) == (0, "") and b"--aliases" in process.stdout_path.read_bytes()


def test_workers_start_without_fork_warning():
    command = [sys.executable, "-W", "always:This process", *SCRIPT[1:], "run", "--jobs", "2"]
    result = subprocess.run(command, input=TEXT.encode(), capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"") and "Анна Белова" in result.stdout.decode()


def test_conllu_head_is_noun():
    output = invoke_run("-f", "conllu", stdin="Молодой районный судья вошёл в зал. Он сел.").stdout
    assert "\tМолодой\t_\tX\t_\t_\t0\troot\t_\tEntity=(d1e1-person-3" in output
