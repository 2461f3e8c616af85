"""The page in a real browser."""

import base64
import json
from xml.etree import ElementTree

from tests.conftest import query_column, run_cli
from zoobench_duck.output import page_images
from zoobench_duck.output.image_metadata import strip_metadata

SMALL_SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"/>'
INJECTION_PAYLOAD = "</script><img src=x onerror=alert(1)>{{ 7*7 }}\"'<!--"


def get_visible_subject_ids(page):
    return page.locator(".card h3").all_text_contents()


def test_subject_cards_can_be_filtered_and_sorted(open_report, gravityspy_directory):
    page = open_report(gravityspy_directory)
    assert get_visible_subject_ids(page) == query_column(
        gravityspy_directory, "select subject_id from targets order by 1"
    )
    assert len(get_visible_subject_ids(page)) == 100
    page.select_option("#sort", "Hardest for volunteers")
    assert get_visible_subject_ids(page) == query_column(
        gravityspy_directory, "select subject_id from subject_scores order by score, subject_id"
    )
    page.select_option("#sort", "Subject")
    page.select_option("#model", "Simulated model B")
    page.select_option("#who", "Model wrong, crowd right")
    assert get_visible_subject_ids(page) == query_column(
        gravityspy_directory,
        "select subject_id from model_subject_scores as m join subject_pluralities as p using (subject_id)"
        " where run = 'Simulated model B' and m.score = 0 and p.score = 1 order by 1",
    )
    page.select_option("#who", "")
    page.select_option("#class", "1080 Line")
    assert get_visible_subject_ids(page) == query_column(
        gravityspy_directory, "select subject_id from targets where target = '1080 Line' order by 1"
    )
    page.focus("#search")
    page.keyboard.type("90000009")
    assert get_visible_subject_ids(page) == ["90000009"]
    assert "Simulated response" in page.inner_text(".card")


def test_page_values_match_compare(open_report, gravityspy_directory):
    page = open_report(gravityspy_directory)
    comparison = json.loads(run_cli("compare", gravityspy_directory, "--json").stdout)
    for model in comparison["models"]:
        cells = page.locator("#results tr", has_text=model["name"]).locator("td").all_text_contents()
        assert cells[:2] == [f"{model['score']:.1%}", f"{model['low']:.1%} to {model['high']:.1%}"]
        for cell, versus in zip(cells[2:4], model["versus"].values(), strict=True):
            numbers = (100 * versus[key] for key in ("difference", "low", "high"))
            assert cell == "{}: {:+.1f} ({:+.1f} to {:+.1f})".format(versus["verdict"].replace("_", " "), *numbers)
        assert cells[6:] == [str(model["n_blank"]), str(model["n_unrecognised"])]
    chart_text = page.text_content("#scores svg.wide")
    assert all(
        f"{entry['score']:.1%}" in chart_text for entry in (*comparison["baselines"].values(), *comparison["models"])
    )
    assert comparison["fingerprint"] in page.inner_text("#methodology")
    assert "not blind" in page.inner_text("#caveats")
    page.click("#sql summary")
    assert "max(n_votes) as n_leading_votes" in page.inner_text("#sql")
    assert "read_csv(" in page.inner_text("#sql")


def test_charts_download_as_svg_and_a_narrow_viewport_does_not_overflow(open_report, gravityspy_directory):
    page = open_report(gravityspy_directory)
    for chart in ("scores", "crowd"):
        with page.expect_download() as download:
            page.click(f"[data-save={chart}]")
        text = "".join(ElementTree.parse(download.value.path()).getroot().itertext())
        assert "Gravity Spy (method: direct_target). SYNTHETIC" in text
    assert "Simulated model A, 75.0%. Worth: 7 volunteers (3 to over 25)" in text
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_user_text_is_escaped_and_images_outside_the_campaign_are_omitted(open_report, create_campaign, tmp_path):
    images = [
        "in.svg",
        "../out.svg",
        "link.svg",
        str(tmp_path / "out.svg"),
        "javascript:alert(1)",
        "//example.org/a.png",
        "votes.csv",
        "__proto__",
    ]
    subjects = [f"{index}{INJECTION_PAYLOAD}" for index in range(len(images))]
    targets = [
        ["subject_id", "target", "image"],
        *([subject, INJECTION_PAYLOAD, image] for subject, image in zip(subjects, images, strict=True)),
    ]
    answers = [
        ["subject_id", "answer", "response"],
        *([subject, INJECTION_PAYLOAD, "said " + INJECTION_PAYLOAD] for subject in subjects),
    ]
    payload_literal = json.dumps(INJECTION_PAYLOAD)
    run_toml = f'[[runs]]\nname = {payload_literal}\nfile = "runs/m.csv"\n'
    run_toml += f"settings = {{ {payload_literal} = {payload_literal} }}"
    directory = create_campaign(
        {subject: [INJECTION_PAYLOAD, "constructor"] for subject in subjects},
        targets,
        prefix_toml=f"title = {payload_literal}",
        targets_toml=f"notes = {payload_literal}",
        suffix_toml=run_toml,
        runs={"m": answers},
    )
    for image_path in (directory / "in.svg", tmp_path / "out.svg"):
        image_path.write_bytes(SMALL_SVG)
    (directory / "link.svg").symlink_to(tmp_path / "out.svg")
    page = open_report(directory)
    assert page.title() == INJECTION_PAYLOAD
    assert page.text_content("h1") == INJECTION_PAYLOAD
    assert page.text_content("blockquote") == "said " + INJECTION_PAYLOAD
    assert page.eval_on_selector_all("img", "images => images.map(image => image.src)") == [
        "data:image/svg+xml;base64," + base64.b64encode(strip_metadata(SMALL_SVG).content).decode()
    ]


def test_pagination_of_10000_subjects_without_runs(open_report, create_campaign, monkeypatch):
    monkeypatch.setattr(page_images, "MAX_EMBEDDED_BYTES", 0)
    targets = [["subject_id", "target", "image"], *([subject, "A", "a b.svg"] for subject in range(10_000))]
    directory = create_campaign(dict.fromkeys(range(10_000), "AAB"), targets)
    (directory / "a b.svg").write_bytes(SMALL_SVG)
    page = open_report(directory)
    assert page.inner_text("#verdict").startswith("No model has been run yet. The average volunteer scores 66.7%")
    page.click("#next")
    assert get_visible_subject_ids(page) == [str(subject) for subject in range(100, 200)]
    assert page.evaluate("document.activeElement.id") == "status"
    assert page.evaluate("$('status').getBoundingClientRect().top < innerHeight") is True
    page.keyboard.press("Space")
    assert get_visible_subject_ids(page)[0] == "100"
    page.select_option("#page", "98")
    assert get_visible_subject_ids(page)[0] == "9700"
    assert page.eval_on_selector(".card img", "async image => { await image.decode(); return image.naturalWidth }") == 2
