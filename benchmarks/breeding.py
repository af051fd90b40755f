"""The time from a click on Breed until every new picture is on screen, over 40 generations in Chromium."""

import statistics

from harness import chromium, open_app, serve

GENERATIONS = 40
# The grid sets its version once it has decoded and placed every image. A timer after the next frame follows the paint.
TIME_BREED = """async () => {
  const root = document.querySelector(".breed");
  const [version, started] = [root.dataset.version, performance.now()];
  root.querySelector('[data-control="breed"]').click();
  await new Promise((resolve) => {
    new MutationObserver(() => root.dataset.version !== version && resolve()).observe(root, { attributes: true });
  });
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - started;
}"""


def main() -> None:
    with serve() as served, chromium() as browser:
        page = open_app(browser, f"{served.address}breed")
        page.wait_for_selector(".breed[data-version]", timeout=200_000)
        times = []
        for generation in range(GENERATIONS):
            page.locator(".pick").nth(7 * generation % 15).click()
            page.wait_for_timeout(300)
            times.append(page.evaluate(TIME_BREED))
    print(f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
