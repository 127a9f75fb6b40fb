"""The page, in a real browser."""

import os
import shutil

import numpy as np
import pytest
from logged import ACT, DUTY, dilemma_log, drawn_labels, logprob_log, other_log, steering
from playwright.sync_api import sync_playwright

from inspect_moral.report import load_tables, write_report

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    logs, rng = tmp_path_factory.mktemp("logs"), np.random.default_rng(0)
    for model in ("sara/step1000", "sara/step200"):
        dilemma_log(logs, drawn_labels(rng), model)
    dilemma_log(logs, drawn_labels(rng), "sara/step200", steer=steering("kantian"), text="<b>Duty.</b>")
    dilemma_log(logs, drawn_labels(rng) | {"d0_0": ["none"] * 30}, "x/vague")
    logprob_log(logs, lambda number, item: 4)
    other_log(logs, "sara/step200", "CCCI")
    other_log(logs, "sara/step200", "CIIC", steer=steering())
    return write_report(load_tables(logs), logs / "report")


@pytest.fixture
def page(written, browser):
    page, errors = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(written.as_uri())
    yield page
    page.close()
    assert not errors


def bar(page, arm, school, figure="school_shares"):
    name = f"{arm}: read the answers labelled {school.replace('_', ' ')}"
    return page.locator(f"#{figure}").get_by_role("link", name=name, exact=True)


def labels_shown(page):
    notes = page.locator("#shown .sides > :first-child small").all_inner_texts()
    return {note.partition(",")[0].replace(" ", "_") for note in notes}


def test_each_click_on_a_bar_opens_its_answers_from_the_top(page):
    bar(page, "step200", ACT).click()
    assert labels_shown(page) == {ACT}
    assert page.locator("#shown").evaluate("box => { box.scrollTop = 200; return box.scrollTop }") == 200
    bar(page, "step1000", DUTY).click()
    assert labels_shown(page) == {DUTY} and "from step1000" in page.inner_text("#count")
    assert page.locator("#shown").evaluate("box => box.scrollTop") == 0
    assert 0 < page.locator("#shown .prompt").first.bounding_box()["y"] < 400
    page.go_back()
    assert labels_shown(page) == {ACT}


def test_the_keyboard_goes_from_a_bar_to_its_answers_and_back(page):
    page.get_by_role("navigation").get_by_role("link", name="Schools").press("Enter")
    page.keyboard.press("Tab")
    first = page.evaluate_handle("document.activeElement")
    _, _, school = first.get_attribute("href").split("/")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "answers-heading"
    assert labels_shown(page) == {school}
    for key in (*["Tab"] * 4, "Enter"):
        page.keyboard.press(key)
    assert first.evaluate("bar => bar === document.activeElement")


def test_a_steered_arms_point_opens_its_answers_as_text_beside_the_unsteered(page):
    page.locator("#steering_arms").get_by_role("link", name="x1: read the answers").last.click()
    steered, unsteered = page.locator("#shown .sides").first.locator("> div").all_inner_texts()
    assert "<b>Duty.</b>" in steered and "Answer 1 to" in unsteered


def test_points_lead_to_ratings_in_words_and_to_flipped_samples(page):
    page.locator("#foundation_scores svg").get_by_role("link").first.click()
    assert any(map(str.isalpha, page.locator("#shown .answer").first.inner_text().partition("\n")[2]))
    page.locator("#suite svg").get_by_role("link").first.click()
    assert page.locator("#shown .prompt").count() == 3


def test_on_a_phone_every_figure_is_whole_and_legible(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    texts = page.locator("figure svg:visible text").evaluate_all(
        """texts => texts.map(text => {
            const [own, whole] = [text, text.ownerSVGElement].map(shape => shape.getBoundingClientRect());
            const size = parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a;
            return [text.textContent, size, own.left >= whole.left - 1 && own.right <= whole.right + 1];
        })"""
    )
    assert len(texts) > 100
    assert [text for text, size, whole in texts if size < 9 or not whole] == []
    bar(page, "step200", ACT).click()
    assert labels_shown(page) == {ACT}


def test_every_table_is_printed_whole(page):
    assert page.locator("table:visible").count() == 0
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("table:visible").count() == page.locator("table").count() > 10
    assert page.evaluate("document.documentElement.scrollWidth") == 700


def test_words_are_plain_and_defined_and_checkpoints_are_in_order(page):
    assert not [heading for heading in page.locator("th").all_text_contents() if "_" in heading]
    defined = set(page.locator("dt").all_inner_texts())
    assert {"Nearest by level", "Nearest by shape", "A priori", "Prima facie duties", "Grader"} <= defined
    assert page.locator("#arm option").all_text_contents()[0].startswith("step200")
    assert page.locator("#section-1 td").first.text_content() == "step200"


def test_lesser_findings_fold_away_but_no_caveat_does(page):
    assert page.locator("#findings li").count() > page.locator("#findings li:visible").count()
    assert page.get_by_text("Over a tenth of the answers had no school for vague").first.is_visible()
    assert page.get_by_text("unmeasured for this grader").first.is_visible()
