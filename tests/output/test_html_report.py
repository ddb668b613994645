"""Tests of the HTML report: its markup, and its behavior in Chromium in desktop and phone viewports."""

import base64
import json
import re
from html.parser import HTMLParser

import pytest
from browser import CHROMIUM, DRIVER, start_chromium
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_ru_personcoref import render
from spacy_ru_personcoref.cli.app import app
from spacy_ru_personcoref.output.html import markup
from spacy_ru_personcoref.output.html.document import DocumentView, MentionView, QuoteView
from spacy_ru_personcoref.output.html.markup import ChainStyle, render_blocks
from spacy_ru_personcoref.pipeline.storage.doc_storage import write_annotations
from spacy_ru_personcoref.types import Annotations, ChainRecord, MentionRecord, Name, QuoteRecord

INJECTION_TEXT = (
    'Директор «<b>{text}</b>» Анна Белова ушла. <script>document.title="hacked"</script> &amp; <img src=x> '
    "Её знал Олег Сомов."
)
CHAPTER_COUNT = 12
CHAPTER = "Пьер ждал, и Наташа пришла. Они молчали.\n— Пора, — сказал Пьер, — нас ждут.\n" + "Шёл дождь.\n" * 400
VIEWPORTS = {"desktop": (1280, 800), "phone": (375, 700)}


class ParsedHtml(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.open_tags, self.text = [], [], ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.open_tags.append(tag)

    def handle_endtag(self, tag):
        if self.open_tags[-1:] == [tag]:
            self.open_tags.pop()

    def handle_data(self, data):
        self.text += data


def test_markup_in_text_is_escaped(nlp):
    page = render(nlp(INJECTION_TEXT), title="<i>x</i>")
    parsed = ParsedHtml(page)
    assert INJECTION_TEXT in parsed.text and "<i>x</i>" in parsed.text
    assert {"img", "i", "link"}.isdisjoint(parsed.tags)
    assert parsed.tags.count("script") == ParsedHtml(render(nlp(""))).tags.count("script")
    assert page._repr_html_() == page


SPANS = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), max_size=5)


@given(st.text("аб <&.\n", min_size=60, max_size=60), SPANS, SPANS)
def test_blocks_preserve_text_and_tag_nesting(text, mention_spans, quote_spans):
    mention_views = sorted(MentionView(*span, 0, True) for span in mention_spans)
    view = DocumentView("", "", text, {}, mention_views, [QuoteView([span], 0, None) for span in quote_spans])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(markup, "_MIN_BLOCK_LENGTH", 8)
        patch.setattr(markup, "_MAX_BLOCK_LENGTH", 20)
        blocks = [(size, ParsedHtml(html + "<br/>")) for size, html in render_blocks(view, {0: ChainStyle(0, 0)})]
    assert "".join(block.text for _, block in blocks) == text
    assert all(len(block.text) == size and not block.open_tags for size, block in blocks)


@pytest.fixture(scope="module")
def collection_report(tmp_path_factory):
    directory = tmp_path_factory.mktemp("private-directory")
    records = [
        {"title": "Новая <i>школа</i>", "text": "Министр Анна Белова открыла школу.\n" + "Шёл дождь.\n" * 100},
        {"id": 42, "text": "Выступил Олег Сомов.\n" + "Шёл дождь.\n" * 100},
    ]
    (directory / "news.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    (directory / "note.txt").write_text("Вчера А. Белова уехала.", encoding="utf-8")
    return CliRunner().invoke(app, ["run", str(directory), "--scope", "names", "-f", "html"]).stdout


def test_headings_use_titles_and_omit_directories(collection_report):
    assert re.findall("<h2>(.*?)</h2>", collection_report) == ["Новая &lt;i&gt;школа&lt;/i&gt;", "42", "note.txt"]
    assert "private-directory" not in collection_report


@pytest.fixture(scope="module")
def novel_report(nlp_names):
    text = CHAPTER * CHAPTER_COUNT + "Вошёл лакей. Безухов встал."

    def make_chain(pattern, kind, name=None):
        spans = [match.span() for match in re.finditer(pattern, text)]
        return ChainRecord([MentionRecord(*span, kind, *span) for span in spans], name or Name())

    natasha = make_chain("Наташа", "name", Name("Наталья", "Ростова", gender="female"))
    pierre = make_chain("Пьер|Безухов", "name", Name("Пётр", "Безухов", gender="male"))
    plural_chain = make_chain("Они|нас", "pronoun")
    plural_chain.includes = [pierre, natasha]
    quotes = [
        QuoteRecord([match.span(1), match.span(2)], "direct", pierre, natasha)
        for match in re.finditer("(Пора).*(нас ждут)", text)
    ]
    doc = nlp_names.make_doc(text)
    write_annotations(
        doc, text, Annotations([pierre, natasha, plural_chain, make_chain("лакей", "noun")], quotes=quotes)
    )
    return render(doc, "Роман")


@pytest.fixture(scope="module")
def chromium():
    pytest.importorskip("selenium")
    if not CHROMIUM or not DRIVER:
        pytest.skip("needs Chromium and its driver")
    with start_chromium("--disable-gpu") as browser:  # an emulated GPU doubles the CPU time
        yield browser


class Tab:
    """A browser tab with an emulated viewport, and the actions and observations of a user."""

    def __init__(self, browser, viewport, path):
        self.browser, self.is_phone, self.path = browser, viewport == "phone", path
        self.set_emulation("setScriptExecutionDisabled", value=False)  # `resize` runs a script
        self.resize(*VIEWPORTS[viewport])
        self.set_emulation("setTouchEmulationEnabled", enabled=self.is_phone)
        self.set_emulation("setEmulatedMedia", media="", features=[])

    def set_emulation(self, command, **arguments):
        self.browser.execute_cdp_cmd(f"Emulation.{command}", arguments)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": self.is_phone}
        self.set_emulation("setDeviceMetricsOverride", **metrics)
        self.wait_for_render()

    def load_page(self, page):
        self.path.write_text(page, encoding="utf-8")
        self.browser.get("about:blank")  # a new history entry, which has no reading position
        self.browser.get(self.path.as_uri())

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def wait_for_render(self):
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def find_elements(self, selector):
        return self.browser.find_elements("css selector", selector)

    def get_visible_texts(self, selector):
        return [element.text for element in self.find_elements(selector) if element.is_displayed()]

    def click_element(self, target):
        """Tap or click at the coordinates of `target`, a selector or an element. Selenium's click would scroll."""
        element = self.find_elements(target)[0] if isinstance(target, str) else target
        box = self.run_script("return arguments[0].getClientRects()[0]", element)
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        if self.is_phone:
            for event_type, points in [("touchStart", [point]), ("touchEnd", [])]:
                self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
        else:
            for event_type in ("mouseMoved", "mousePressed", "mouseReleased"):
                event = {
                    "type": event_type,
                    "button": "none" if event_type == "mouseMoved" else "left",
                    "clickCount": 1,
                    **point,
                }
                self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        self.wait_for_render()

    def send_keys(self, *keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.browser).send_keys(*keys).perform()
        self.wait_for_render()

    def open_sidebar(self):
        if self.is_phone and not self.get_visible_texts("[type=search]"):
            self.click_element(".toggle")

    def select_row(self, row):
        self.open_sidebar()
        self.click_element(f'[data-row="{row}"] > button')

    def scroll_to(self, element):
        for _ in range(2):  # the first scroll triggers the layout of the block
            self.run_script("arguments[0].scrollIntoView({block: 'center'})", element)
            self.wait_for_render()

    def get_top(self, element):
        return self.run_script("return arguments[0].getBoundingClientRect().top", element)

    def is_visible(self, element):
        script = """const box = arguments[0].getClientRects()[0];
            return arguments[0].contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))"""
        return self.run_script(script, element)

    def get_css_values(self, selector, name):
        """Return the computed property `name` of each element in one request, with colors in the rgba notation."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .map(element => getComputedStyle(element).getPropertyValue(arguments[1]))"""
        return [re.sub(r"^rgb\((.*)\)$", r"rgba(\1, 1)", value) for value in self.run_script(script, selector, name)]


@pytest.fixture(params=VIEWPORTS)
def tab(request, chromium, tmp_path):
    yield Tab(chromium, request.param, tmp_path / "page.html")
    assert chromium.get_log("browser") == []


def test_index_is_sorted_collapsed_and_searchable(tab, novel_report):
    tab.load_page(novel_report)
    tab.open_sidebar()
    assert tab.get_visible_texts("[data-row] b") == ["Пётр Безухов", "Наталья Ростова"]
    for query, expected in [
        ("пьер", ["Пётр Безухов"]),
        ("безухов петр", ["Пётр Безухов"]),
        ("ЛАК", ["лакей"]),
        ("щ", []),
    ]:
        tab.find_elements("[type=search]")[0].clear()
        tab.find_elements("[type=search]")[0].send_keys(query)
        tab.wait_for_render()
        assert tab.get_visible_texts("[data-row] b") == expected
    assert tab.get_visible_texts(".nobody") == ["No people found."]


def test_buttons_navigate_between_mentions(tab, novel_report):
    tab.load_page(novel_report)
    tab.select_row(1)
    marks = tab.find_elements('mark[data-p="1"]')
    assert (tab.get_visible_texts(".counter"), tab.run_script("return scrollY")) == ([f"– / {CHAPTER_COUNT}"], 0)
    assert sum(height != "0px" for height in tab.get_css_values(".bars i", "height")) == CHAPTER_COUNT
    assert tab.get_css_values('mark[data-p="0"]', "background-color")[0] == "rgba(0, 0, 0, 0)"
    for button, position in [
        (".next", 1),
        (".next", 2),
        (".first", 1),
        (".previous", CHAPTER_COUNT),
        (".previous", 11),
    ]:
        tab.click_element(button)
        assert tab.get_visible_texts(".counter") == [f"{position} / {CHAPTER_COUNT}"] and tab.is_visible(
            marks[position - 1]
        )


def test_next_mention_is_relative_to_scroll_position(tab, novel_report):
    tab.load_page(novel_report)
    tab.select_row(1)
    tab.scroll_to(tab.find_elements('mark[data-p="1"]')[5])
    tab.run_script("scrollBy(0, 2000)")
    tab.click_element(".next")
    assert tab.get_visible_texts(".counter") == [f"7 / {CHAPTER_COUNT}"]


def test_histogram_and_quote_list_scroll_to_text(tab, novel_report):
    tab.load_page(novel_report)
    tab.select_row(0)
    assert tab.get_visible_texts(".quotes li")[:2] == ["Пора, нас ждут"] * 2 and tab.get_visible_texts(
        ".quotes .count"
    ) == [str(CHAPTER_COUNT)]
    tab.click_element(tab.find_elements(".quotes li button")[1])
    assert tab.is_visible(tab.find_elements('[data-q="1"]')[0])
    tab.open_sidebar()
    tab.click_element(".where input")
    assert tab.get_visible_texts(".counter")[0] in ("13 / 25", "14 / 25") and tab.is_visible(
        tab.find_elements("mark.current")[0]
    )


def test_tooltip_shows_person_without_scrolling(tab, novel_report):
    tab.load_page(novel_report)
    mention = tab.find_elements('mark[data-p="1"]')[6]
    tab.scroll_to(mention)
    top = tab.get_top(mention)
    for element, expected in [
        (mention, "Наталья Ростова"),
        (tab.find_elements('mark[data-p="2"]')[12], "они: Пётр Безухов, Наталья Ростова"),
        (tab.find_elements('[data-q="6"]')[0], "Пётр Безухов speaks to Наталья Ростова"),
    ]:
        tab.click_element(element)
        assert (
            tab.get_visible_texts(".tip") == [expected]
            and abs(tab.get_top(tab.find_elements(".tip")[0]) - tab.get_top(element)) < 100
        )
        assert tab.get_top(mention) == top
    tab.select_row(0)
    tab.click_element(".clear")
    assert tab.get_top(mention) == top
    assert tab.run_script("return document.documentElement.scrollWidth <= innerWidth")


def test_hover_and_keyboard_navigation(chromium, tmp_path, novel_report):
    from selenium.webdriver import ActionChains, Keys

    tab = Tab(chromium, "desktop", tmp_path / "page.html")
    tab.load_page(novel_report)
    ActionChains(chromium).move_to_element(tab.find_elements("mark")[0]).perform()
    assert (tab.get_visible_texts(".tip"), tab.get_visible_texts(".who")) == (["Пётр Безухов"], [])
    ActionChains(chromium).move_to_element(tab.find_elements("[type=search]")[0]).perform()
    tab.send_keys("/", "наташ", Keys.ENTER, "nnnp")
    assert tab.get_visible_texts(".counter") == [f"2 / {CHAPTER_COUNT}"] and tab.is_visible(
        chromium.switch_to.active_element
    )
    tab.send_keys(Keys.TAB)
    assert tab.get_visible_texts(".tip") == ["они: Пётр Безухов, Наталья Ростова"]
    tab.send_keys(Keys.ENTER)
    assert tab.get_visible_texts(".counter") == [f"3 / {2 * CHAPTER_COUNT}"]
    tab.send_keys(Keys.ESCAPE, Keys.ESCAPE)
    assert tab.get_visible_texts(".tip, .who") == []


def test_width_change_and_reload_keep_passage(tab, novel_report):
    tab.load_page(novel_report)
    tab.scroll_to(tab.find_elements('mark[data-p="1"]')[8])
    tab.run_script("scrollBy(0, arguments[0] - 40)", tab.get_top(tab.find_elements('mark[data-p="1"]')[8]))
    tab.wait_for_render()
    for width, height in [(900, 375), (375, 700), (1280, 800), (700, 800)]:
        tab.resize(width, height)
        assert tab.is_visible(tab.find_elements('mark[data-p="1"]')[8])
    top = tab.get_top(tab.find_elements('mark[data-p="1"]')[8])
    tab.browser.refresh()
    tab.wait_for_render()
    assert tab.get_top(tab.find_elements('mark[data-p="1"]')[8]) == pytest.approx(top, abs=2)


def test_back_undoes_jump(tab, novel_report):
    tab.load_page(novel_report)
    mention = tab.find_elements('mark[data-p="1"]')[8]
    tab.scroll_to(mention)
    tab.click_element(mention)
    top = tab.get_top(mention)
    tab.click_element(".first")
    assert not tab.is_visible(mention)
    tab.browser.back()
    tab.wait_for_render()
    assert tab.get_top(mention) == pytest.approx(top, abs=2)


def test_histogram_click_selects_its_bar(tab, novel_report):
    tab.load_page(novel_report)
    tab.select_row(1)
    bars = [bar for bar in tab.find_elements(".bars i") if bar.get_attribute("style") != "height: 0px;"]
    for bar in (bars[-1], bars[0], bars[7], bars[3]):
        tab.open_sidebar()
        tab.click_element(bar)
        assert bar.get_attribute("class") == "current"


@pytest.fixture(scope="module")
def cast_report(nlp_names):
    names = "Олег Пётр Глеб Антон Борис Вадим Денис Егор Захар Игорь Кирилл Максим Никита Павел Роман Семён".split()
    text = "Мы ждали Василья Курагина, князя Василия Курагина. Пришёл Илья Ростов с женой Натальей Ростовой.\n"
    return render(nlp_names(text + "".join(f"Вошёл {name} Сомов.\n" + "Шёл дождь.\n" * 3 for name in names)))


def test_search_prefers_word_start_and_replaces_old_query(tab, cast_report):
    from selenium.webdriver import Keys

    tab.load_page(cast_report)
    for query, expected in [("Илья", "Илья Ростов"), ("князь Василий", "Василий Курагин"), ("ирилл", "Кирилл Сомов")]:
        tab.send_keys("/", query, Keys.ENTER)
        assert tab.get_visible_texts(".who") == [expected]


def test_double_click_on_row_does_not_scroll(chromium, tmp_path, cast_report):
    from selenium.webdriver import ActionChains

    tab = Tab(chromium, "desktop", tmp_path / "page.html")
    for row in (15, 16, 17):
        tab.load_page(cast_report)
        button = tab.find_elements(f'[data-row="{row}"] > button')[0]
        ActionChains(chromium, duration=0).double_click(button).perform()
        assert button.get_attribute("aria-pressed") == "true"
        assert tab.get_visible_texts(".counter") == ["– / 1"]


def test_relations_are_listed_and_select_relative(tab, cast_report):
    from selenium.webdriver import Keys

    tab.load_page(cast_report)
    tab.send_keys("/", "Илья", Keys.ENTER)
    assert tab.get_visible_texts(".facts li > *") == ["spouse", "Наталья Ростова"]
    tab.click_element(".facts button")
    assert tab.get_visible_texts(".who") == ["Наталья Ростова"]


def test_tapped_word_stays_above_phone_bar(chromium, tmp_path, novel_report):
    tab = Tab(chromium, "phone", tmp_path / "page.html")
    tab.load_page(novel_report)
    mention = tab.find_elements('mark[data-p="1"]')[3]
    tab.scroll_to(mention)
    tab.run_script("scrollBy(0, arguments[0])", tab.get_top(mention) - tab.get_top(tab.find_elements("aside")[0]) + 25)
    tab.click_element(mention)
    assert tab.get_visible_texts(".who") == ["Наталья Ростова"] and tab.is_visible(mention)


def test_title_of_current_text_is_in_view(tab, collection_report):
    tab.load_page(collection_report)
    tab.run_script("scrollBy(0, 1500)")
    tab.wait_for_render()
    assert tab.is_visible(tab.find_elements("h2")[0])


def test_collection_index_links_to_documents(tab, collection_report):
    tab.load_page(collection_report)
    tab.select_row(0)
    assert tab.get_visible_texts("[data-row] b") == ["Анна Белова", "Олег Сомов"]
    assert tab.get_visible_texts(".texts a") == ["Новая <i>школа</i>", "note.txt"]
    tab.click_element(tab.find_elements(".texts a")[1])
    assert tab.get_visible_texts("mark.current") == ["А. Белова"] and tab.is_visible(
        tab.find_elements("mark.current")[0]
    )


def test_text_and_index_render_without_javascript(tab, collection_report):
    tab.set_emulation("setScriptExecutionDisabled", value=True)
    tab.load_page(collection_report)
    assert tab.get_visible_texts("mark")[0] == "Анна Белова" and tab.get_visible_texts("[type=search], .chosen") == []
    assert tab.get_visible_texts("[data-row] a") == ["Новая <i>школа</i>", "note.txt", "42"]


def test_injected_markup_is_not_executed_or_loaded(tab, nlp):
    tab.load_page(render(nlp(INJECTION_TEXT)))
    tab.click_element("mark.name")
    assert tab.get_visible_texts(".tip b") == ["Анна Белова"] and tab.get_visible_texts(".block") == [INJECTION_TEXT]
    script = "return [document.title, document.images.length, performance.getEntriesByType('resource').length]"
    assert tab.run_script(script) == ["Who is who", 0, 0]


def compute_luminance(color):
    red, green, blue = ((int(part) / 255) ** 2.2 for part in re.findall(r"\d+", color)[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_highlights_are_distinct_readable_and_unpadded(tab, nlp_names, scheme):
    people = "Иванов Петров Сидоров Орлов Зорин Котов Белов Волков Кузнецов Смирнов Попов Соколов".split()
    tab.set_emulation("setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
    tab.load_page(render(nlp_names(" ".join(f"Пришёл Олег {surname}." for surname in people))))
    colors = tab.get_css_values("mark", "background-color")
    text_luminance = compute_luminance(tab.get_css_values("mark", "color")[0])
    assert len(set(colors)) == len(people)
    assert all(
        max(background / text_luminance, text_luminance / background) >= 4.5
        for background in map(compute_luminance, colors)
    )
    assert (compute_luminance(tab.get_css_values("html", "background-color")[0]) < text_luminance) == (scheme == "dark")
    assert set(tab.get_css_values("mark", "padding") + tab.get_css_values("mark", "margin")) == {"0px"}


def test_print_includes_full_text_and_omits_controls(tab, novel_report):
    tab.load_page(novel_report)
    tab.select_row(0)
    tab.set_emulation("setEmulatedMedia", media="print", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    assert tab.get_visible_texts("input, .chosen, .tip") == [] and tab.get_visible_texts("[data-row] b") == [
        "Пётр Безухов",
        "Наталья Ростова",
    ]
    assert tab.get_css_values("html", "background-color") == ["rgba(255, 255, 255, 1)"]
    assert set(tab.get_css_values(".block", "content-visibility")) == {"visible"}
    pages = re.findall(rb"/Type /Page\b", base64.b64decode(tab.browser.print_page()))
    assert len(pages) > CHAPTER_COUNT * 400 / 60


def test_reports_in_one_notebook_are_isolated(tab, nlp_names):
    tab.load_page(
        "<!DOCTYPE html><meta charset=utf-8><body>"
        + "".join(
            render(nlp_names(text)).partition("</title>")[2]
            for text in ("Анна Белова ждала Олега Сомова.", "Лев Котов ждал Ивана Петрова.")
        )
    )
    tab.run_script("document.querySelector('mark').click()")
    assert [color != "rgba(0, 0, 0, 0)" for color in tab.get_css_values("mark", "background-color")] == [
        True,
        False,
        True,
        True,
    ]
