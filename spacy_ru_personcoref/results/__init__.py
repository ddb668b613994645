"""The public result objects: views of the records, with text, spans and lookups."""

from .chains import Chain, Chains
from .index import ChainIndex
from .mention import Mention
from .quote import Quote
from .relation import Relation

__all__ = ["Chain", "ChainIndex", "Chains", "Mention", "Quote", "Relation"]
