"""Write this directory's fixtures, whose keys have format 2. Run it with release bfdbb8f, never with a later one."""

import json
import subprocess
import sys
from pathlib import Path

import spacy

from spacy_ru_personcoref import anonymize

OUTPUT_DIRECTORY = Path(__file__).parent
ORIGINALS = OUTPUT_DIRECTORY.parent / "format_2" / "originals"

if __name__ == "__main__":
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_coref", config={"scope": "names"})
    results = {}
    for style in ("placeholder", "initials", "fake"):
        options = f"-o {style} --key {style}.key.json --style {style} --seed 1".split()
        command = [Path(sys.executable).with_name("personcoref"), "anonymize", ORIGINALS, *options]
        subprocess.run(command, cwd=OUTPUT_DIRECTORY, check=True)
        result = anonymize(nlp((ORIGINALS / "иск.txt").read_text("utf-8")), style, seed=1)
        results[style] = {"text": result.text, "key": result.key}
    (OUTPUT_DIRECTORY / "anonymized.json").write_text(json.dumps(results, ensure_ascii=False) + "\n", "utf-8")
