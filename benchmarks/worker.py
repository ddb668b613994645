"""Calls one benchmark function in a fresh process, and writes its result as JSON. `MeasurementRunner` starts it.

python worker.py MODULE FUNCTION JSON_ARGUMENTS RESULT_PATH
"""

import json
import sys
from importlib import import_module
from pathlib import Path


def main() -> None:
    module_name, function_name, arguments, result_path = sys.argv[1:]
    result = getattr(import_module(module_name), function_name)(**json.loads(arguments))
    Path(result_path).write_text(json.dumps(result), encoding="utf-8")


if __name__ == "__main__":
    main()
