"""`People`: the registry that users add texts to and read people from."""

import datetime
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..errors import PersonCorefError
from ..text.doc_text import get_doc_text
from .document_entities import extract_document_entities, get_chain_dicts
from .entity_resolution import CrossDocumentResolver
from .person import Collection, Person
from .stable_ids import assign_ids
from .store import Store
from .text_identity import Placement, StoredText, compute_text_digest, to_storable
from .watch_list import read_watch_list
from .watch_list_entry import validate_watch_list

_PathLike = str | os.PathLike[str]


class People:
    """The named people of a collection of texts, the most mentioned first.

    path: A SQLite store, which is created if it doesn't exist. Without one, nothing is saved.
    known: A watch-list, as dicts or as a CSV or XLSX file. It replaces the stored one; None keeps that.
    """

    def __init__(
        self, path: _PathLike | None = None, known: Iterable[Mapping[str, Any]] | _PathLike | None = None
    ) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise PersonCorefError(
                f"People's first argument is the path of a store, not a {type(path).__name__}. "
                "Pass a watch-list as known=."
            )
        if isinstance(known, str | os.PathLike):
            known, errors = read_watch_list(Path(known))
            for error in errors:
                warnings.warn(f"{error.source}: {error.message}", stacklevel=2)
        entries = None if known is None else list(known)
        validate_watch_list(entries or ())  # before a new store is created
        self._store = Store(None if path is None else Path(path))
        if entries is not None:
            self.replace_watch_list(entries)
        self._store_version: tuple[int, int] | None = None
        self._people: list[Person] = []
        self._by_id: dict[str, Person] = {}
        self._titles: dict[str, str] = {}

    def add(
        self,
        doc: Any,
        source: str | os.PathLike[str] | None = None,
        title: str | None = None,
        date: str | datetime.date | None = None,
    ) -> None:
        """Add a text.

        doc: A processed Doc, its `to_dict()`, or a cell of Spark's column.
        source: The text's id, which replaces an earlier text with that id. Without one, the content identifies it.
        title: Its heading in the HTML report.
        date: Its date, which its quotes and relations then carry as a string.
        """
        chains = get_chain_dicts(doc)
        digest = compute_text_digest(get_doc_text(doc) if isinstance(doc, Doc) else repr(chains))
        text_id = f"text-{digest}" if source is None else to_storable(str(source))
        entities, date_text = extract_document_entities(chains, text_id), None if date is None else str(date)
        self.add_texts([StoredText(text_id, entities, digest, source is not None, title, date_text)])

    def add_texts(self, texts: Iterable[StoredText]) -> list[Placement]:
        """Add `texts` in one transaction, and return the placement of each."""
        return self._store.put_texts(texts)

    def replace_watch_list(self, entries: Iterable[Mapping[str, Any]]) -> None:
        """Replace the stored watch-list by `entries`, which are dicts as for `known`."""
        self._store.put_watch_list(validate_watch_list(entries, self._store.read_watch_list()))

    def remove(self, source: str | os.PathLike[str]) -> None:
        """Remove a text. Raise PersonCorefError if there is none.

        source: The text's id.
        """
        if not self._store.remove_text(str(source)):
            raise PersonCorefError(f"No text has the source {str(source)!r}.")

    @property
    def known(self) -> list[Person]:
        """The people of the watch-list, with those whom no text mentions last."""
        return [person for person in self._resolve_people() if person.is_known]

    @property
    def has_watch_list(self) -> bool:
        """True if the store has a watch-list with at least one entry."""
        return bool(self._store.read_watch_list())

    @property
    def titles(self) -> Mapping[str, str]:
        """The titles by source, for the texts that have one."""
        self._resolve_people()
        return self._titles

    def __iter__(self) -> Iterator[Person]:
        return (person for person in self._resolve_people() if person.mention_count)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def get(self, person_id: str) -> Person | None:
        """Look up a person.

        person_id: A current or a former id.
        RETURNS: The person, or None if nobody has that id.
        """
        self._resolve_people()
        return self._by_id.get(str(person_id))

    def _resolve_people(self) -> list[Person]:
        """Return every person, clustering all texts again if the store has changed.

        Clustering is not incremental: a new text may resolve a bare surname in an older one, or reveal a namesake.
        """
        version = self._store.get_version()
        if version != self._store_version:
            # Release the old result before building the new one.
            self._store_version, self._people, self._by_id = None, [], {}
            entities, self._titles, dates, watch_list = self._store.read_snapshot()
            profiles = CrossDocumentResolver(watch_list).identify(entities)
            profiles.sort(key=lambda profile: -sum(entity.mention_count for entity in profile.document_entities))
            ids_by_person = self._store.update_id_references(partial(assign_ids, profiles))
            collection = Collection(dates)
            self._people = collection.people = [
                Person(ids, profile.document_entities, profile.watch_list_entry, collection)
                for ids, profile in zip(ids_by_person, profiles, strict=True)
            ]
            self._by_id = {
                person_id: person for person in self._people for person_id in (person.id, *person.former_ids)
            }
            self._store_version = version
        return self._people

    def close(self) -> None:
        """Close the store's connection."""
        self._store.close()

    def __enter__(self) -> People:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
