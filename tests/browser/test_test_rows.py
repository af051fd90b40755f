import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, press, upload


def bring(page, frame):
    go_to(page, "Data")
    upload(page, "trial.csv", frame.to_csv(index=False).encode())
    expect(page.get_by_role("heading", name="trial.csv")).to_be_visible()


def test_subjects_are_kept_together_and_numbered_classes_become_classes(page):
    random = np.random.default_rng(0)
    columns = {"mouse": np.repeat(range(1, 21), 5), "cage": np.repeat(list("abcde"), 20), "dose": random.random(100)}
    bring(page, pd.DataFrame(columns | {"grade": random.integers(1, 4, 100)}))
    press(page, "Keep its rows together")
    expect(page.get_by_text("Rows with the same 'mouse' stay together, in 20 groups.")).to_be_visible()
    expect(page.get_by_text("Keep copies and far values")).to_have_count(0)
    press(page, "Treat them as classes")
    expect(page.get_by_text("Classify 'grade' from 2 columns")).to_be_visible()
    choose(page, "Keep together", "cage")
    expect(page.get_by_text("Rows with the same 'cage' stay together, in 5 groups.")).to_be_visible()
    page.get_by_role("button", name="Evolve on this table").click()
    assert generation(page) == 0
    expect(page.locator(".input")).to_contain_text(["mouse", "dose"])


def test_copies_can_be_kept_and_set_aside_again(page):
    once = pd.DataFrame(np.random.default_rng(0).random((40, 3)), columns=["a", "b", "y"])
    bring(page, pd.concat([once] * 5))
    expect(page.get_by_text("with 32 training and 8 test rows")).to_be_visible()
    page.get_by_text("Keep copies and far values").click()
    expect(page.get_by_text("with 160 training and 40 test rows")).to_be_visible()
    page.get_by_text("Keep copies and far values").click()
    expect(page.get_by_text("with 32 training and 8 test rows")).to_be_visible()
