"""Record the README's animation from the real app."""

import io
from pathlib import Path

from harness import chromium, open_app, press, serve
from PIL import Image

FRAMES, WIDTH = 48, 960


def main() -> None:
    with chromium() as browser, serve() as served:
        page = open_app(browser, f"{served.address}?data=spirals&algorithm=memetic")
        page.wait_for_selector('[data-panel="search"] .cartesianlayer', timeout=90_000)
        page.get_by_label("Speed").fill("4")
        shots = [page.screenshot()]
        press(page, "Play")
        for _ in range(FRAMES):
            page.wait_for_timeout(120)
            shots.append(page.screenshot())
    first, *rest = (
        Image.open(io.BytesIO(shot)).resize((WIDTH, WIDTH * 768 // 1366), Image.Resampling.LANCZOS) for shot in shots
    )
    path, durations = Path(__file__).parents[1] / "docs" / "evolving.webp", [900, *[170] * (FRAMES - 1), 2500]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, quality=70)


if __name__ == "__main__":
    main()
