import os
import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import choose, free_port, generation, go_to, new_run, open_app, press, upload, wait_for
from neuro.experiments.lessons import LESSONS, LessonChoice
from neuro.paths import WEB


def control(page, name):
    return page.locator(f'[data-control="{name}"]')


def test_every_lesson_shows_its_experiment(page):
    go_to(page, "Learn")
    for lesson in LESSONS.values():
        page.get_by_text(lesson.title).click()
        expect(page.get_by_role("heading", name=lesson.text.question)).to_be_visible()
        if lesson.entrants:
            labels = [entrant.label for entrant in LessonChoice.of(lesson.name).entrants()]
            expect(page.locator(".entrant h2")).to_have_text(labels)
            press(page, "Play")
            expect(page.locator('.entrant [data-text="generation"]').last).to_have_text(re.compile(r" [1-9]"))
        expect(page.locator(".drawing svg:visible, [role=application]:visible").first).to_be_visible(timeout=60_000)


def test_a_link_reproduces_a_demo_and_can_hide_controls(page, address):
    page.goto(f"{address}?data=xor&algorithm=vafnn&hidden=1&seed=4&population=9&hide=data,speed")
    expect(page.get_by_text("There is no setting 'population'")).to_be_visible()
    expect(page.locator(".node")).to_have_count(2)
    expect(page.get_by_label("Speed")).to_be_hidden()
    expect(page.get_by_role("radio", name="Moons")).to_have_count(0)
    page.wait_for_url(f"{address}?data=xor&algorithm=vafnn&hidden=1&seed=4&hide=data%2Cspeed")
    press(page, "Step")
    page.wait_for_selector('[data-generation]:not([data-generation="0"])')
    page.reload()
    assert generation(page) > 0


def test_keys_and_presenting(page):
    page.keyboard.press("p")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    page.keyboard.press("s")
    page.wait_for_selector('[data-generation="1"]')
    page.keyboard.press("Space")
    page.wait_for_selector('[data-status="playing"]')
    page.keyboard.press("r")
    page.wait_for_selector('[data-generation="0"]')
    expect(page.get_by_role("img", name="The network shown, at generation 0: training error")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_another_browser_reaches_nothing_but_what_a_watch_link_shows(page, browser, address):
    go_to(page, "Data")
    upload(page, "private.csv", b"x,y\n" + b"".join(b"%d.5,%d\n" % (row, row * row) for row in range(30)))
    expect(page.get_by_role("heading", name="private.csv")).to_be_visible()
    page.get_by_role("button", name="Evolve on this table").click()
    generation(page)
    press(page, "Step")
    page.wait_for_selector('[data-generation="1"]')

    other = open_app(browser, page.url)
    expect(other.get_by_text("There is no data set 'private.csv' here")).to_be_visible()
    other.get_by_role("combobox", name="Your tables").click()
    expect(other.get_by_role("option")).to_have_text(["broken.csv", "mine.csv"])
    other.goto(f"{address}runs")
    expect(other.get_by_text("No runs yet")).to_be_visible()
    run_id = page.locator("[data-run]").get_attribute("data-run")
    assert other.request.get(f"{address}neuro/live/{run_id}/frame").status == 404

    press(page, "Share")
    press(page, "Make a watch link")
    link = page.get_by_test_id("stCode").filter(has_text="watch=").inner_text().strip()
    other.goto(link)
    assert generation(other) == 1
    expect(control(other, "play")).to_be_hidden()
    assert other.request.post(f"{address}neuro/live/{link.partition('watch=')[2]}/reset").status == 403
    with new_run(other):
        press(other, "Take my own copy")
    press(other, "Step")
    other.wait_for_selector('[data-generation="2"]')
    assert generation(page) == 1
    press(page, "Stop sharing")
    expect(page.get_by_role("button", name="Make a watch link")).to_be_visible()
    other.goto(link)
    expect(other.get_by_text("not being shared now")).to_be_visible()
    other.context.close()


def test_it_works_behind_nginx_under_a_path_prefix(browser, address, tmp_path):
    if not shutil.which("nginx") and not os.environ.get("CI"):
        pytest.skip("nginx is not on PATH.")
    location = re.search(r"```nginx\n(.*?)```", (WEB / "docs" / "teaching.md").read_text(), re.DOTALL)[1]
    port, folders = (
        free_port(),
        "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")),
    )
    server = f"server {{ listen 127.0.0.1:{port}; {location.replace('127.0.0.1:8501', urlsplit(address).netloc)} }}"
    main = f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}}"
    (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log off; {folders} {server} }}")
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            wait_for(front := f"http://127.0.0.1:{port}/class/")
            page, failures = open_app(browser, "about:blank"), []
            page.on("response", lambda answer: answer.ok or "_stcore" in answer.url or failures.append(answer.url))
            page.goto(f"{front}data")
            upload(page, "mine.csv", b"x,y\n" + b"".join(b"%d.5,%d\n" % (row, row * row) for row in range(30)))
            expect(page.get_by_role("heading", name="mine.csv")).to_be_visible()
            page.get_by_role("button", name="Evolve on this table").click()
            generation(page)
            with new_run(page):
                choose(page, "Your tables", "mine.csv")
            press(page, "Play")
            page.wait_for_selector('[data-panel="score"] .cartesianlayer')
            press(page, "Share")
            expect(page.get_by_test_id("stCode")).to_contain_text(f"{front}?data=mine.csv")
            page.keyboard.press("Escape")
            go_to(page, "Inspect")
            page.get_by_role("tab", name="Export").click()
            with page.expect_download() as download:
                page.get_by_role("button", name="JSON").click()
            assert (download.value.failure(), failures) == (None, [])
            page.context.close()
        finally:
            nginx.terminate()
