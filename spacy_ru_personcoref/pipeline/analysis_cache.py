"""Share a Doc's tokenization and analysis between the tokenizer, the two components and the outputs."""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..errors import check_text_length
from ..text.analysis import AnalyzedText, analyze_text
from ..text.doc_text import get_doc_text

# Enough for the Docs in a pipeline's batches. An analysis is larger than its Doc, so the oldest are evicted.
_MAX_CACHED_DOCS = 256
_cache: WeakKeyDictionary[Doc, AnalyzedText] = WeakKeyDictionary()


def get_analyzed_text(doc: Doc) -> AnalyzedText:
    """Return the analyzed text of `doc`, from the cache if it was analyzed recently."""
    tokens = _cache.get(doc)
    if tokens is None:
        check_text_length(doc[-1].idx + len(doc[-1]) if len(doc) else 0)
        tokens = analyze_text(get_doc_text(doc))
        cache_analyzed_text(doc, tokens)
    return tokens


def cache_analyzed_text(doc: Doc, tokens: AnalyzedText) -> None:
    """Store `tokens` as the analysis of the text of `doc`."""
    if len(_cache) >= _MAX_CACHED_DOCS:
        for reference in _cache.keyrefs()[: _MAX_CACHED_DOCS // 2]:
            if (older_doc := reference()) is not None:
                _cache.pop(older_doc, None)
    _cache[doc] = tokens
