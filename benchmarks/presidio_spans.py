"""Finds personal data with Presidio. pii.py runs it in a virtual environment with these packages:

    pip install presidio-analyzer presidio-ru-recognizers natasha

It reads a JSON object of lists of texts from stdin, and prints one with each text's `[start, end, label]` lists.
The analyzer has Presidio's language-independent recognizers and those of presidio-ru-recognizers, and no score
threshold. Presidio has no Russian NER model of its own, so persons and locations come from Natasha's.
"""

import json
import sys

import spacy
import tldextract
from natasha import NewsEmbedding, NewsNERTagger
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine
from presidio_analyzer.predefined_recognizers import CreditCardRecognizer
from presidio_ru_recognizers import register_all_ru_recognizers
from spacy.tokens import Doc

LANGUAGE = "ru"


def create_analyzer() -> AnalyzerEngine:
    tagger = NewsNERTagger(NewsEmbedding())

    @spacy.Language.component("natasha_ner")
    def set_entities(doc: Doc) -> Doc:
        spans = [span for span in tagger(doc.text).spans if span.type != "ORG"]
        doc.ents = spacy.util.filter_spans(
            doc.char_span(span.start, span.stop, span.type, alignment_mode="expand") for span in spans
        )
        return doc

    engine = SpacyNlpEngine([{"lang_code": LANGUAGE, "model_name": "blank"}], NerModelConfiguration())
    engine.nlp = {LANGUAGE: spacy.blank(LANGUAGE)}
    engine.nlp[LANGUAGE].add_pipe("natasha_ner")
    analyzer = AnalyzerEngine(nlp_engine=engine, supported_languages=[LANGUAGE])
    analyzer.registry.add_recognizer(CreditCardRecognizer(supported_language=LANGUAGE))
    register_all_ru_recognizers(analyzer.registry)
    return analyzer


def main() -> None:
    # By default, the e-mail recognizer downloads the public suffix list. This uses the bundled copy.
    tldextract.extract = tldextract.TLDExtract(cache_dir=None, suffix_list_urls=())
    analyzer = create_analyzer()

    def find_spans(text: str) -> list[tuple[int, int, str]]:
        return [(result.start, result.end, result.entity_type) for result in analyzer.analyze(text, LANGUAGE)]

    print(json.dumps({name: list(map(find_spans, texts)) for name, texts in json.load(sys.stdin).items()}))


if __name__ == "__main__":
    main()
