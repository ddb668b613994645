"""A LangChain text splitter whose chunks name their people."""

import copy
from typing import Any

from spacy.language import Language

from ..errors import make_missing_extra_error
from ..output.chunks import Chunk, check_chunk_sizes, split_chunks
from ..pipeline.analysis_cache import get_analyzed_text
from ..pipeline.loading import PipelineOptions, process_texts
from ..pipeline.storage.doc_storage import read_chains

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise make_missing_extra_error("LangChain", "langchain") from error


class PersonCorefTextSplitter(TextSplitter):
    """Resolves each text as a whole, and then splits it as `split_chunks` does."""

    def __init__(self, nlp: Language | None = None, *, chunk_size: int = 1000, chunk_overlap: int = 0) -> None:
        """Create the splitter.

        nlp: A pipeline with `person_coref`. The default is a blank one with the default settings.
        chunk_size, chunk_overlap: The `max_chars` and the `overlap` of `split_chunks`.
        """
        check_chunk_sizes(chunk_size, chunk_overlap)
        super().__init__(chunk_size, chunk_overlap)
        self._nlp = nlp

    def split_text(self, text: str) -> list[str]:
        """Return the resolved chunks of `text`."""
        return [chunk.text for chunk in self._split_chunks(text)]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        """Return a document for each chunk of `texts`.

        Its metadata is that of its text, with `people`, and with `start_index` and `end_index` in the original.
        """
        return [
            Document(
                chunk.text,
                metadata=copy.deepcopy(metadata)
                | {"people": chunk.people, "start_index": chunk.start_char, "end_index": chunk.end_char},
            )
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for chunk in self._split_chunks(text)
        ]

    def _split_chunks(self, text: str) -> list[Chunk]:
        doc = self._nlp(text) if self._nlp else next(process_texts([text], PipelineOptions()))
        return split_chunks(read_chains(doc), get_analyzed_text(doc), self._chunk_size, self._chunk_overlap)
