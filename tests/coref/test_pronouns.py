import pytest
from annotated_cases import get_mention_texts_by_chain, parse_case_markup, read_case_parameters, read_cases
from pipelines import make_pipeline

from spacy_ru_personcoref import resolve_text
from spacy_ru_personcoref.coref.ranker.feature_schema import WINDOW_SIZE


def find_chain(doc, offsets):
    return doc._.coref_chains.chain_of(doc.char_span(*offsets, alignment_mode="expand"))


@pytest.mark.parametrize("case", read_case_parameters("links.txt"))
def test_links(nlp, case):
    text, groups = parse_case_markup(case)
    doc = nlp(text)
    group_chains = [{find_chain(doc, offsets) for offsets in group} for group in groups]
    assert all(len(chains) == 1 and None not in chains for chains in group_chains), get_mention_texts_by_chain(doc)
    assert len(set.union(*group_chains)) == len(groups)


@pytest.mark.parametrize("resolver", ["ranker", "ranker_open"])
def test_recency_priors_in_news(resolver):
    nlp = make_pipeline(resolver=resolver)
    doc = nlp("Олег Сомов заявил, что мост откроют. Подрядчик Игорь Кравец сорвал сроки. «Мы успеем», — добавил он.")
    assert get_mention_texts_by_chain(doc)[0] == ["Олег Сомов", "он"]
    doc = nlp("Министр Анна Белова открыла школу. Здание строили два года. Все довольны. Министр уехала вечером.")
    assert get_mention_texts_by_chain(doc)[0] == ["Анна Белова", "Министр"]


def test_scopes(nlp_names, nlp, nlp_all):
    text = "Анна Белова купила завод. Завод давно стоял, и она решила закрыть его."
    assert get_mention_texts_by_chain(nlp_names(text)) == [["Анна Белова"]]
    assert get_mention_texts_by_chain(nlp(text)) == [["Анна Белова", "она"]]
    chains = nlp_all(text)._.coref_chains
    assert [(chain.main.text, chain.is_person, chain.name) for chain in chains] == [
        ("Анна Белова", True, "Анна Белова"),
        ("завод", False, None),
    ]


def test_animal_is_not_person(nlp, nlp_all):
    text = "Волк вышел из леса. Он долго стоял у дороги."
    assert [chain.is_person for chain in nlp_all(text)._.coref_chains] == [False]
    assert not nlp(text)._.coref_chains


def test_gender_mismatch_blocks_link(nlp):
    doc = nlp("Иван Петров пришёл домой. Она сразу легла спать.")
    assert get_mention_texts_by_chain(doc)[0] == ["Иван Петров"]


def test_pronoun_determines_unknown_gender(nlp):
    (chain,) = nlp("Мы ждём ответа от Коваленко. У неё много работы.")._.coref_chains
    assert (chain.gender, chain[0].gender) == ("female", "female")


def test_kinds_phrases_and_confidence(nlp):
    (chain,) = nlp("Министр Анна Белова открыла школу. Министр сказала, что она довольна.")._.coref_chains
    assert [(mention.kind, mention.phrase.text) for mention in chain] == [
        ("name", "Министр Анна Белова"),
        ("noun", "Министр"),
        ("pronoun", "она"),
    ]
    assert all(0.5 < mention.confidence <= 1 for mention in chain)


def test_chains_are_carried_across_windows(nlp):
    sentence = "Она снова взялась за работу. "
    (chain,) = nlp("Анна Белова вернулась домой. " + sentence * (WINDOW_SIZE // 2))._.coref_chains
    assert len(chain) == 1 + WINDOW_SIZE // 2


def test_only_given_mentions_are_linked():
    nlp = make_pipeline(scope="all", mentions_key="mine")
    doc = nlp.make_doc("Анна Белова и Олег Сомов купили завод. Она рада, он тоже.")
    doc.spans["mine"] = [doc[0:2], doc[6:7], doc[8:9]]
    doc = nlp(doc)
    assert get_mention_texts_by_chain(doc) == [["Анна Белова", "Она"], ["завод"]]
    assert [mention.text for mention in doc._.person_mentions] == ["Анна Белова", "Олег Сомов"]
    with pytest.raises(ValueError, match="no such group"):
        nlp("Текст без разметки.")


@pytest.mark.parametrize("resolver", ["ranker", "ranker_open"])
def test_packing_keeps_results(resolver):
    nlp = make_pipeline(resolver=resolver)
    texts = [parse_case_markup(case)[0] for case in read_cases("links.txt")]
    expected = [get_mention_texts_by_chain(nlp(text)) for text in texts]
    assert any(expected)
    assert [get_mention_texts_by_chain(doc) for doc in nlp.pipe(texts)] == expected


@pytest.mark.parametrize("resolver", ["ranker", "ranker_open"])
def test_plural_has_members(resolver):
    chains = make_pipeline(resolver=resolver)("Глеб и Дарья купили билеты. Они уехали утром.")._.coref_chains
    (plural,) = [chain for chain in chains if "Они" in [mention.text for mention in chain]]
    assert [member.name for member in plural.includes] == ["Глеб", "Дарья"]


@pytest.mark.parametrize(
    "text",
    [
        "Олег Сомов купил телефон. Он оказался сломанным.",
        "Глеб Орлов забыл зонт. Его нашли в автобусе.",
        "Анна купила машину. Она заглохла через день.",
        "Мария написала книгу. Она была издана в мае.",
        "Игорь выбрал чайник. Он оказался бракованным.",
        "Пётр принёс ноутбук. Вечером его починили.",
        "Вошли Глеб и Дарья. Они окликнули его.",
        "По его словам, Глеб Орлов опоздал.",
        "Я открыл дверь. Глеб уже ушёл.",
    ],
)
def test_non_coreferent_pronoun_is_not_replaced(nlp, text):
    assert resolve_text(nlp(text), speakers=True).text == text


@pytest.mark.parametrize(
    "text",
    [
        "Заведующему Рогову П.П.\nУважаемый Павел Петрович!\nЯ, Сизова Анна Ильинична, прошу зачислить моего сына.",
        "Нина закрыла окно.\n— Ты маме написал?",
    ],
)
def test_relative_of_speaker_is_not_last_named_person(nlp, text):
    named_chains = [chain for chain in nlp(text)._.coref_chains if chain.name]
    assert named_chains
    assert [mention.text for chain in named_chains for mention in chain if mention.kind == "noun"] == []


def test_party_can_be_organization(nlp):
    text = (
        "ООО «Вектор», именуемое в дальнейшем «Заказчик», в лице директора Котова Олега Львовича, и Сизова Анна "
        "Ильинична, именуемая в дальнейшем «Исполнитель», заключили договор. Заказчик платит. Исполнитель работает."
    )
    named = {chain.lastname: [mention.text for mention in chain] for chain in nlp(text)._.coref_chains if chain.name}
    assert "Заказчик" not in named["Котов"] and named["Сизова"].count("Исполнитель") == 2
