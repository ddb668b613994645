import pytest

from spacy_ru_personcoref.names.matching.blocking import (
    get_document_blocking_keys,
    get_exact_key,
    get_index_keys,
    get_query_keys,
    get_watch_list_keys,
)
from spacy_ru_personcoref.names.matching.normalized_name import normalize_name, normalize_name_across_documents
from spacy_ru_personcoref.types import Name

INDEXED_NAME = Name("Александр", "Кузнецов", "Петрович")


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Name("Саша"), True),
        (Name(lastname="Кузнецова"), True),
        (Name(lastname="Кзунецов"), True),
        (Name(lastname="Kuznetsov"), True),
        (Name(patronymic="Петрович"), True),
        (Name("Олег", "Белов"), False),
        (Name("А"), False),
    ],
)
def test_document_keys_overlap_for_related_names(other, expected):
    assert (
        bool(
            set(get_document_blocking_keys(normalize_name(INDEXED_NAME)))
            & set(get_document_blocking_keys(normalize_name(other)))
        )
        is expected
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Name("Саша", "Кузнецов"), True),
        (Name("Александр", "Кузнецев"), True),
        (Name("Кузнецов", "Александр"), True),
        (Name("Aleksandr", "Kuznetsov"), True),
        (Name("А", "Кузнецов"), True),
        (Name(lastname="Кузнецов"), True),
        (Name("Саша"), True),
        (Name("Олег", "Кузнецов"), False),
        (Name("Александр", "Белов"), False),
    ],
)
def test_query_keys_retrieve_only_plausible_names(query, expected):
    assert (
        bool(
            get_index_keys(normalize_name_across_documents(INDEXED_NAME))
            & get_query_keys(normalize_name_across_documents(query))
        )
        is expected
    )


def test_exact_key_is_indexed_and_distinguishes_name_parts():
    assert get_exact_key(normalize_name_across_documents(INDEXED_NAME)) in get_index_keys(
        normalize_name_across_documents(INDEXED_NAME)
    )
    assert get_exact_key(normalize_name_across_documents(Name("Ромни"))) != get_exact_key(
        normalize_name_across_documents(Name(lastname="Ромни"))
    )


def test_watch_list_key_depends_only_on_surname():
    keys = get_watch_list_keys(normalize_name_across_documents(INDEXED_NAME))
    assert keys == get_watch_list_keys(normalize_name_across_documents(Name(lastname="Кузнецов")))
    assert keys.isdisjoint(get_watch_list_keys(normalize_name_across_documents(Name("Александр", "Белов"))))
