"""The Population tab of an algorithm that keeps a front: its picture, its table, and the network that is picked."""

from neuro.server.viewing import Frame
from neuro.views.diagram.drawing import diagram
from neuro.views.population.front import front_picture, front_table
from neuro.views.text.scores import headlines_text
from neuro.views.text.summary import size_text

PANELS = {"front": 1.55, "table": 0.95, "picked": 1.0}


def offer(frame: Frame) -> None:
    """Offer the three panels."""
    run, view, front, shown = frame.live.run, frame.view, frame.front, frame.champion
    recommended = frame.snapshot.champions[-1]
    subject = (frame.shown, view.at, recommended.generation, [kept.train_score for kept in front])
    caption = "Click a point or a row, or use the arrow keys, to see that network."
    title = "Recommended" if shown.network is recommended.network else "Picked"
    if view.at is not None:
        caption = f"Only the latest front is kept. The ring marks the champion of generation {frame.generation:,}."
        title = "Earlier champion"

    def picture() -> dict[str, str]:
        drawn = front_picture(run, front, recommended, shown, view.panel_size(0))
        return {"title": "The best network of each size", "picture": drawn, "caption": caption}

    def network() -> dict[str, str]:
        rows = frame.scene.drawn[0].rows if frame.scene else None
        drawn = diagram(shown.network, run.task.encoder, view.panel_size(2), rows)
        return {
            "title": title,
            "picture": drawn,
            "caption": f"{size_text(shown.network)}; {headlines_text(run, shown)}",
        }

    frame.offer("front", (*subject, view.panel_size(0)), picture)
    frame.offer("table", subject, lambda: front_table(run, front, recommended, shown))
    frame.offer("picked", (frame.shown, title, view.panel_size(2)), network)
