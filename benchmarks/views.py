"""Frames a second in Chromium: each tab of the Evolve page with a population of 500, and the arena in each world."""

import json

from harness import chromium, generation, open_app, press, serve
from page import WATCH

from neuro.tasks.worlds import WORLDS

ARENA = """async (seconds) => {
  const { fill } = CanvasRenderingContext2D.prototype;
  let [isDrawn, frames] = [false, 0];
  CanvasRenderingContext2D.prototype.fill = function (...given) {
    isDrawn = true;
    fill.apply(this, given);
  };
  const end = performance.now() + 1000 * seconds;
  while ((await new Promise(requestAnimationFrame)) < end) [isDrawn, frames] = [false, frames + isDrawn];
  return frames / seconds;
}"""


def main() -> None:
    figures = {}
    with chromium() as browser, serve() as served:

        def measured(query: str, script: str) -> object:
            page = open_app(browser, f"{served.address}?{query}&generations=endless")
            generation(page)
            page.wait_for_selector(".plot .cartesianlayer")
            press(page, "Play")
            page.wait_for_timeout(2000)
            result = page.evaluate(script, 6)
            press(page, "Pause")
            page.context.close()
            return result

        for world in WORLDS:
            figures[f"{world}, arena"] = round(measured(f"data={world}", ARENA))
        for data in ("moons", "cancer"):
            for view in ("champion", "population", "species", "ancestry"):
                watched = measured(f"data={data}&population=500&view={view}", WATCH)
                figures[f"{data}, {view}"] = round(watched["frames_per_second"])
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
