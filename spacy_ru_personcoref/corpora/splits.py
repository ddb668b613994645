"""The reader of each corpus split, by the split's name."""

from collections.abc import Callable, Iterable
from pathlib import Path

from .factrueval import read_factrueval
from .gold_document import GoldDocument
from .laws import read_laws
from .litbank import read_litbank
from .litbank_english import read_english_litbank
from .narc import read_narc
from .nerel import read_nerel
from .rucoco import read_rucoco
from .rucor import read_rucor
from .slavner import HELD_OUT_TOPICS, TRAINING_TOPICS, read_slavner
from .taiga import read_taiga, read_taiga_passages, select_taiga_split
from .tei import read_speakers
from .unlabeled import read_modern_prose, read_news, read_plays, read_prose

_PASSAGES_PER_WORK, _EXTENDED_PASSAGES_PER_WORK = 9, 22

# Each reader takes the root directory of all corpora.
READERS: dict[str, Callable[[Path], Iterable[GoldDocument]]] = {
    "factrueval/dev": lambda root: read_factrueval(root / "factrueval" / "devset"),
    "factrueval/test": lambda root: read_factrueval(root / "factrueval" / "testset"),
    "nerel/train": lambda root: read_nerel(root / "nerel" / "NEREL-v1.1" / "train"),
    "nerel/dev": lambda root: read_nerel(root / "nerel" / "NEREL-v1.1" / "dev"),
    "slavner/train": lambda root: read_slavner(root / "slavner", TRAINING_TOPICS),
    "slavner/dev": lambda root: read_slavner(root / "slavner", HELD_OUT_TOPICS),
    "rucor/train": lambda root: read_rucor(root / "rucor", "train"),
    "rucor/test": lambda root: read_rucor(root / "rucor", "test"),
    "rucoco/train": lambda root: read_rucoco(root / "rucoco", "train"),
    "rucoco/dev": lambda root: read_rucoco(root / "rucoco", "dev"),
    "rucoco/test": lambda root: read_rucoco(root / "rucoco", "test"),
    "litbank/train": lambda root: read_litbank(root / "litbank_ru", "train"),
    "litbank/dev": lambda root: read_litbank(root / "litbank_ru", "dev"),
    "taiga/train": lambda root: select_taiga_split(read_taiga(root / "taiga"), "train"),
    "taiga/dev": lambda root: select_taiga_split(read_taiga(root / "taiga"), "dev"),
    "taiga_passages/train": lambda root: read_taiga_passages(root / "taiga", "train"),
    "taiga_passages/dev": lambda root: read_taiga_passages(root / "taiga", "dev"),
    "laws/train": lambda root: read_laws(root / "laws", "train"),
    "laws/dev": lambda root: read_laws(root / "laws", "dev"),
    "speakers/train": lambda root: read_speakers(root / "speakers" / "war_and_peace", "*Volume[23]/*.xml"),
    "speakers/dev": lambda root: read_speakers(root / "speakers" / "war_and_peace", "*Volume4/*.xml"),
    "prose": lambda root: read_prose(root / "prose19", _PASSAGES_PER_WORK),
    "prose/extended": lambda root: read_prose(root / "prose19", _EXTENDED_PASSAGES_PER_WORK),
    "modern_prose": lambda root: read_modern_prose(root / "taiga"),
    "plays": lambda root: read_plays(root / "plays"),
    "news_ng": lambda root: read_news(root / "news_ng"),
    "news_rt": lambda root: read_news(root / "news_rt"),
    "narc": lambda root: read_narc(root / "narc"),
    "litbank_en": lambda root: read_english_litbank(root / "litbank_en"),
}


def read_corpora(root: Path, *split_names: str) -> list[GoldDocument]:
    """Return the documents of the given `READERS` splits, concatenated. `root` is the directory of all corpora."""
    return [gold for split_name in split_names for gold in READERS[split_name](root)]
