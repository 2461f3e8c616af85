"""Interaction with the page: URL state, history, images, long names and site navigation."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from tests.conftest import run_cli
from tests.output.test_page import get_visible_subject_ids
from zoobench_duck.output import page_images

MODEL_NAMES = [
    "meta-llama/Llama-3.2-90B-Vision-Instruct",
    "meta-llama/Llama-3.2-11B-Vision-Instruct",
    "W" * 70,
    "模型" * 25,
]
SVG_IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400"/>'
CONTROL_VALUES_SCRIPT = """
const ids = ["search", "class", "model", "who", "sort", "page", "scorer"];
return Object.fromEntries(ids.map((id) => [id, $(id).value]));
"""
SUBJECT_IDS_SCRIPT = "return [...document.querySelectorAll('.card h3')].map((heading) => heading.textContent)"
# Returns the chart labels that overflow their SVG or overlap another label.
LAYOUT_ERRORS_SCRIPT = """
const errors = [];
for (const svg of [...document.querySelectorAll("svg")].filter((element) => element.getBoundingClientRect().width)) {
  const bounds = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("tspan, text:not(:has(tspan))")]
    .map((element) => [element.textContent, element.getBoundingClientRect()]);
  for (const [text, box] of labels) {
    if (box.left < bounds.left - 1 || box.right > bounds.right + 1 || box.bottom > bounds.bottom + 1) errors.push(text);
    const centerY = (box.top + box.bottom) / 2;
    const isOverlapping = ([, otherBox]) => otherBox !== box
      && otherBox.top + 2 < centerY && centerY < otherBox.bottom - 2
      && otherBox.left < box.right - 2 && box.left < otherBox.right - 2;
    if (labels.some(isOverlapping)) errors.push(`overlaps: ${text}`);
  }
}
return errors;
"""


class ViewState(NamedTuple):
    controls: dict[str, str]
    subject_ids: list[str]
    confusion_matrix: str


def evaluate_script(page, script):
    return page.evaluate(f"() => {{ {script} }}")


def get_control_values(page):
    return evaluate_script(page, CONTROL_VALUES_SCRIPT)


def get_view_state(page):
    return ViewState(get_control_values(page), get_visible_subject_ids(page), page.inner_text("#confusion"))


def assert_every_field_differs(state, initial_state):
    assert state.controls != initial_state.controls
    assert state.subject_ids != initial_state.subject_ids
    assert state.confusion_matrix != initial_state.confusion_matrix


@pytest.fixture
def large_campaign(create_campaign):
    """450 subjects in 48 classes. Every model is wrong on the rarest class, and the first is blank on subject 5."""
    targets = {subject: f"class {subject % 47}" for subject in range(449)} | {449: "rarest"}
    answers = targets | {449: "class 0"}
    runs = {
        "0": answers | {5: ""},
        "1": answers | {1: "class 9", 7: "secret 1"},
        "2": answers | {2: "class 9", 7: "secret 2"},
        "3": answers | {3: "class 9", 7: "secret 3"},
    }
    runs_toml = "".join(
        f'[[runs]]\nname = "{name}"\nfile = "runs/{index}.csv"\n' for index, name in enumerate(MODEL_NAMES)
    )
    votes = {subject: [target] * (1 + subject % 3) + ["class 1"] for subject, target in targets.items()}
    return create_campaign(
        votes, targets, targets_toml='source = "A made-up archive"', suffix_toml=runs_toml, runs=runs
    )


def test_the_url_restores_the_view_after_reload_sharing_and_back_navigation(open_report, large_campaign):
    page = open_report(large_campaign)
    initial_state = get_view_state(page)
    page.select_option("#scorer", MODEL_NAMES[1])
    confusion_matrix = page.inner_text("#confusion")
    page.select_option("#model", MODEL_NAMES[1])
    page.select_option("#who", "Both right")
    page.select_option("#sort", "Most votes")
    page.fill("#search", "class")
    first_page_ids = get_visible_subject_ids(page)
    page.click("#next")
    expected_state = ViewState(get_control_values(page), get_visible_subject_ids(page), confusion_matrix)
    assert expected_state.controls == {
        "search": "class",
        "class": "",
        "model": MODEL_NAMES[1],
        "who": "Both right",
        "sort": "Most votes",
        "page": "2",
        "scorer": MODEL_NAMES[1],
    }
    assert_every_field_differs(expected_state, initial_state)

    page.reload()
    assert get_view_state(page) == expected_state
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    assert get_view_state(second_tab) == expected_state
    page.goto("about:blank")
    page.go_back()
    assert get_view_state(page) == expected_state
    page.go_back()
    assert get_visible_subject_ids(page) == first_page_ids
    page.click(".card h3 a")
    page.reload()
    assert get_visible_subject_ids(page) == first_page_ids[:1]
    page.click("#all")
    page.wait_for_url(re.compile(r"html\?model=[^&]*#subjects"))
    assert get_control_values(page)["model"] == MODEL_NAMES[1]
    assert get_visible_subject_ids(page) == initial_state.subject_ids
    page.goto(page.url.partition("?")[0] + "?who=constructor&page=99&model=nobody&__proto__=1")
    assert get_control_values(page)["page"] == "5"
    assert len(get_visible_subject_ids(page)) == 50
    assert "asks for “constructor” and “nobody”, which" in page.inner_text("#status")


def test_a_url_keeps_its_model_when_a_better_run_is_added(open_report, create_campaign):
    targets = {1: "A", 2: "A"}
    directory = create_campaign(targets, targets, runs={"old": {1: "A", 2: "B"}})
    page = open_report(directory)
    page.select_option("#who", "Model wrong, crowd right")
    query_string = page.url.partition("?")[2]
    (directory / "runs/new.csv").write_text("subject_id,answer\n1,A\n2,A\n")
    page = open_report(directory)
    assert page.input_value("#model") == "new"
    page.goto(f"{page.url}?{query_string}")
    assert (page.input_value("#model"), get_visible_subject_ids(page)) == ("old", ["2"])


def test_consecutive_keystrokes_make_one_history_entry(open_report, large_campaign):
    page = open_report(large_campaign)
    page.type("#search", "cla")
    page.select_option("#sort", "Most votes")
    expected_controls = get_control_values(page)
    page.type("#search", "ss")
    page.go_back()
    assert get_control_values(page) == expected_controls


def test_search_filters_and_print_view(open_report, large_campaign):
    page = open_report(large_campaign)
    page.select_option("#model", MODEL_NAMES[0])
    page.select_option("#who", "Blank or unrecognised answer")
    assert get_visible_subject_ids(page) == ["5"]
    assert page.locator(".card li").all_inner_texts() == ["class 5\n3 votes", "class 1\n1 vote"]
    page.emulate_media(media="print")
    assert f"Blank or unrecognised answer. Model: {MODEL_NAMES[0]}." in page.inner_text("#status")
    page.emulate_media(media="screen")
    page.select_option("#who", "")
    for search_text, expected_ids in (("rarest 449", ["449"]), ("secret", [])):
        page.fill("#search", search_text)
        assert get_visible_subject_ids(page) == expected_ids
    page.select_option("#model", MODEL_NAMES[2])
    assert get_visible_subject_ids(page) == ["7"]


def test_every_class_is_listed_under_sticky_headers(open_report, large_campaign):
    page = open_report(large_campaign)
    assert page.inner_text("#source") == "Source: A made-up archive"
    assert page.locator("#classes .heat:not(#confusion) tbody th").count() == 48
    assert page.locator("#confusion tbody th").all_inner_texts()[-1] == "rarest"
    scroll_script = """
        const container = $('confusion').parentNode;
        container.scrollTop = 400;
        const header = $('confusion').tHead.rows[0].cells[9];
        const headerOffset = header.getBoundingClientRect().top - container.getBoundingClientRect().top;
        return { scrollTop: container.scrollTop, headerOffset };
    """
    assert evaluate_script(page, scroll_script) == {"scrollTop": 400, "headerOffset": pytest.approx(0, abs=1)}
    assert "A model is worth the first k" in page.inner_text("#methodology")


def test_accuracy_and_the_confusion_matrix_use_the_same_rounding(open_report, create_campaign):
    page = open_report(create_campaign({1: "A" * 13 + "B" * 27}, {1: "A"}))
    assert page.inner_text("#classes tbody td:nth-of-type(2)") == page.inner_text("#confusion td.right") == "33"
    assert "33% over 40 votes" in page.inner_text(".card")


def test_a_page_without_targets_labels_nothing_right_or_wrong(open_report, create_campaign):
    votes = {1: "AABC", 2: "AAAB"}
    page = open_report(
        create_campaign(votes, None, prefix_toml='method = "leave_one_out"', runs={"m": {1: "A", 2: "B"}})
    )
    assert not re.search("right|wrong|✓", page.text_content("#who") + page.inner_text("#cards"))
    page.select_option("#who", "Model gives another answer")
    assert get_visible_subject_ids(page) == ["2"]


def test_images_open_at_full_size_and_missing_ones_are_named(open_report, create_campaign):
    targets = [
        ["subject_id", "target", "image"],
        [1, "A", '["b.svg", "a.svg"]'],
        [2, "A", "gone.png"],
        [3, "A", "x.tif"],
    ]
    directory = create_campaign({1: "A", 2: "A", 3: "A"}, targets)
    for name in ("a.svg", "b.svg", "x.tif"):
        (directory / name).write_text(SVG_IMAGE)
    page = open_report(directory)
    assert "Cannot use 2 images, such as gone.png" in run_cli("report", directory, "-o", "again.html").stderr
    assert page.locator(".card .missing").all_inner_texts() == ["Image not shown: gone.png", "Image not shown: x.tif"]
    page.emulate_media(color_scheme="dark")
    page.click(".card img")
    styles_script = """(images) => Promise.all(images.map(async (image) => {
        await image.decode();
        return { height: image.clientHeight, background: getComputedStyle(image).backgroundColor };
    }))"""
    expected_style = {"height": 400, "background": "rgb(255, 255, 255)"}
    assert page.eval_on_selector_all("#viewer img", styles_script) == [expected_style, expected_style]
    page.keyboard.press("Escape")
    assert page.is_hidden("#viewer")


def test_chart_labels_do_not_overflow_overlap_or_truncate(open_report, large_campaign, create_suite):
    index_page = open_report(create_suite(large_campaign))
    for page in (open_report(large_campaign), index_page):
        for width, css_class in ((1200, "wide"), (360, "narrow")):
            page.set_viewport_size({"width": width, "height": 800})
            assert evaluate_script(page, LAYOUT_ERRORS_SCRIPT) == []
            assert page.evaluate("document.documentElement.scrollWidth") == width
            charts = page.locator(f"svg.{css_class}").all_text_contents()
            assert len(charts) == 2
            assert all(name in chart for name in MODEL_NAMES for chart in charts)


def test_the_site_is_self_contained_and_links_in_both_directions(
    open_report, create_campaign, create_suite, monkeypatch
):
    monkeypatch.setattr(page_images, "MAX_EMBEDDED_BYTES", 0)
    directory = create_campaign({1: "AB"}, [["subject_id", "target", "image"], [1, "A", "a.svg"]], runs={"m": {1: "A"}})
    (directory / "a.svg").write_text(SVG_IMAGE)
    directory = directory.rename(directory.with_name("javascript:a #1"))
    page = open_report(create_suite(directory, create_campaign({1: "A"}, {1: "A"})))
    shutil.rmtree(directory)
    assert page.inner_text("#verdict").startswith("No model has been run on every campaign.")
    with page.expect_download() as download:
        page.click("[data-save]")
    assert directory.name in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    page.click("#leaderboard thead a")
    width_script = "async image => { image.loading = 'eager'; await image.decode(); return image.naturalWidth }"
    assert page.eval_on_selector(".card img", width_script) == 600
    page.click(".up a")
    assert page.inner_text("h1") == "Made up"


@pytest.mark.slow
def test_url_state_and_chart_layout_in_firefox(large_campaign):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if not executable:
        pytest.skip("Firefox is not installed")
    marionette = pytest.importorskip("marionette_driver.marionette")
    run_cli("compute", large_campaign)
    run_cli("report", large_campaign, "-o", "page.html")
    firefox = marionette.Marionette(bin=executable, headless=True, port=0, gecko_log="firefox.log")
    firefox.start_session()

    def execute_script(script):
        return firefox.execute_script(f"const $ = (id) => document.getElementById(id); {script}")

    def get_firefox_view_state():
        return ViewState(
            controls=execute_script(CONTROL_VALUES_SCRIPT),
            subject_ids=execute_script(SUBJECT_IDS_SCRIPT),
            confusion_matrix=execute_script("return $('confusion').textContent"),
        )

    try:
        firefox.navigate(Path("page.html").absolute().as_uri())
        initial_state = get_firefox_view_state()
        for select_id, option_text in (("scorer", MODEL_NAMES[1]), ("sort", "Most votes")):
            firefox.find_element("xpath", f"//select[@id='{select_id}']/option[.='{option_text}']").click()
        firefox.find_element("id", "next").click()
        expected_state, url = get_firefox_view_state(), firefox.get_url()
        assert_every_field_differs(expected_state, initial_state)
        firefox.refresh()
        assert get_firefox_view_state() == expected_state
        firefox.navigate("about:blank")
        firefox.go_back()
        assert get_firefox_view_state() == expected_state
        firefox.navigate("about:blank")
        firefox.navigate(url)
        assert get_firefox_view_state() == expected_state
        for width in (1200, 500):
            firefox.set_window_rect(width=width, height=800)
            assert firefox.execute_script(LAYOUT_ERRORS_SCRIPT) == []
    finally:
        firefox.quit(in_app=False, clean=True)
