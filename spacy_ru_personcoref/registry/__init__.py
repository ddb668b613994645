"""Cross-document coreference: identify each person across a collection of texts."""

from .people import People
from .person import Person

__all__ = ["People", "Person"]
