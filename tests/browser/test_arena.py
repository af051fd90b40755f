from playwright.sync_api import expect

from benchmarks.harness import go_to, open_app, press

LIGHTS = "document.querySelector('.neuro-lights').toDataURL()"


def open_world(page, address, query):
    page.goto(f"{address}?{query}")
    wait_for_step(page, 0)


def wait_for_step(page, step):
    page.wait_for_function(f"document.querySelector('.arena')?.dataset.step >= {step}", timeout=90_000)


def test_cars_drive_and_light_the_network_and_can_be_touched_and_raced(page, address):
    open_world(page, address, "data=car")
    press(page, "Step")
    expect(page.locator(".standing")).to_contain_text("Generation 1")
    page.wait_for_function(f"before => {LIGHTS} !== before", arg=page.evaluate(LIGHTS))
    wait_for_step(page, 20)

    press(page, "Freeze")
    canvas = page.locator(".arena canvas")
    with page.expect_response(
        lambda answer: "touches=" in answer.url and "_" in answer.url.split("touches=")[1]
    ) as got:
        canvas.press("Enter")
    step, x, y = map(float, got.value.url.split("touches=")[1].split("&")[0].split("_"))
    assert (round(x), round(y)) == (50, 35)
    expect(page.locator(".arena")).to_have_attribute("data-step", f"{step:.0f}")

    press(page, "Try it yourself")
    expect(page.locator(".banner")).to_contain_text("Press a key to begin")
    page.keyboard.down("ArrowLeft")
    expect(page.locator(".banner")).to_contain_text("The network wins")
    page.keyboard.up("ArrowLeft")
    page.wait_for_timeout(1300)  # For a moment, keys leave the verdict alone.
    with page.expect_request(lambda sent: "keys=0_1+1_0" in sent.url and "step=0" in sent.url):
        page.evaluate(
            "for (const type of ['keydown', 'keyup']) dispatchEvent(new KeyboardEvent(type, { key: 'ArrowLeft' }))"
        )
    page.keyboard.press("Escape")
    expect(page.locator(".standing")).not_to_contain_text("You")

    page.get_by_role("radio", name="Data", exact=True).click()
    page.get_by_role("radio", name="XOR").click()
    expect(page.locator('[data-panel="prediction"] .drawing svg')).to_be_visible()
    expect(page.locator(".arena")).to_be_hidden()
    expect(page.locator(".neuro-lights")).to_have_count(0)


def test_a_watcher_who_wants_calm_gets_a_still_arena_and_only_good_queries_are_answered(page, browser, address):
    open_world(page, address, "data=car")
    press(page, "Share")
    press(page, "Make a watch link")
    link = page.get_by_test_id("stCode").filter(has_text="watch=").inner_text().strip()
    watcher = open_app(browser, link, reduced_motion="reduce")
    wait_for_step(watcher, 1)
    lineup = watcher.locator(".arena").get_attribute("data-lineup")
    assert lineup == page.locator(".arena").get_attribute("data-lineup")
    expect(watcher.get_by_role("button", name="Replay")).to_be_visible()
    route = f"{address}neuro/live/{link.partition('watch=')[2]}/replay"
    assert watcher.request.get(f"{route}?lineup={lineup}&touches=3_50_35").status == 200
    assert watcher.request.get(f"{route}?lineup={lineup}&touches=3_nan_35").status == 400
    assert watcher.request.get(f"{route}?lineup=gone").status == 410
    assert watcher.request.get(f"{address}neuro/live/unknown/replay?lineup={lineup}").status == 404
    watcher.context.close()


def test_a_knocked_out_agent_with_memory_runs_beside_its_unedited_self(page, address):
    open_world(page, address, "data=double-pole-blind")
    press(page, "Step")
    page.wait_for_selector('[data-generation="1"]')
    go_to(page, "Inspect")
    page.locator(".node").first.click()
    expect(page.get_by_text("Without it:")).to_contain_text("training score")
    press(page, "Knock out")
    expect(page.locator(".standing")).to_contain_text("Unedited")
    expect(page.locator(".neuro-still .neuro-lights")).to_be_visible()
    press(page, "Undo")
    expect(page.locator(".standing")).not_to_contain_text("Unedited")
