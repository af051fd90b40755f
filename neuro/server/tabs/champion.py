"""The Champion tab: one network's diagram, beside what it predicts or does."""

import math
import time
from functools import partial

from neuro.network.activations import ACTIVATIONS
from neuro.network.editing import shared_nodes
from neuro.network.graph import Network
from neuro.server.viewing import Frame
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.pictures.node_output import node_picture
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.progress import episode_picture, progress_picture
from neuro.views.pictures.scene import Scene
from neuro.views.text.scores import score_texts


def offer(frame: Frame) -> None:
    """Offer the diagram, and the arena, the prediction, an episode or the run's progress."""
    view = frame.view
    lineup = frame.lineup
    network = lineup.networks[0] if lineup else frame.network
    shown = network.digest if lineup else frame.shown
    frame.offer("network", (shown, view.network_aspect, view.height), lambda: _diagram(frame, network))
    if lineup:
        n_visits = lineup.count_visits(frame.generation)
        frame.offer("arena", (lineup.id, n_visits), lambda: lineup.announcement(n_visits))
    elif frame.scene:
        _offer_prediction(frame, frame.scene)
    else:
        _offer_episode_or_progress(frame)


def texts(frame: Frame) -> dict[str, str]:
    """Return the note on pruning, and the title of the second panel."""
    note = frame.lineup.note if frame.lineup else frame.pruned_note
    return {"pruned": note, "prediction-title": _prediction_title(frame)}


def _diagram(frame: Frame, network: Network) -> str:
    marks = None
    if frame.view.entrant is not None and network.n_outputs > 1:
        marks = Marks(shared=frozenset(shared_nodes(network)))
    rows = frame.scene.drawn[0].rows if frame.scene else None
    size = frame.view.picture_size(frame.view.network_aspect)
    return diagram(network, frame.live.run.task.encoder, size, rows, marks)


def _hovered(frame: Frame) -> int | None:
    ids = frame.network.node_ids.tolist()
    return ids.index(frame.view.node) if frame.view.node in ids else None


def _offer_prediction(frame: Frame, scene: Scene) -> None:
    view = frame.view
    size = view.picture_size(view.prediction_aspect)
    hovered = _hovered(frame)

    def picture() -> str:
        if hovered is None:
            return prediction(frame.network, scene, size, against_truth=view.against_truth)
        return node_picture(frame.network, hovered, scene, size)

    def caption() -> str:
        run = frame.live.run
        return f"{'Test' if run.task.has_test else 'Training'} rows: {'; '.join(score_texts(run, frame.network))}"

    frame.offer("prediction", (*frame.shown, size, hovered, view.against_truth), picture)
    if view.entrant is None:
        frame.offer("caption", frame.shown, caption)


def _offer_episode_or_progress(frame: Frame) -> None:
    snapshot = frame.snapshot
    episodes = frame.live.episodes
    size = frame.view.picture_size(frame.view.prediction_aspect)
    if episodes and (episode := episodes.episode_of(frame.champion)):
        generation = episode.champion.generation
        depends_on = (generation, episode.champion.train_score, size)
        frame.offer("prediction", depends_on, lambda: episode_picture(episode.animation, size))
        caption = f"The champion of {snapshot.recipe.algorithm_info.generation_noun} {generation:,}"
        if math.isnan(episode.champion.train_score):
            caption = "One of the first networks"
        if episode.champion.network is not frame.champion.network:
            caption += ", until the network shown is rendered"
    else:
        # The totals change with every generation, and once a second is calm enough to read.
        totals = int(time.monotonic()) if snapshot.status == "playing" else snapshot.totals.evaluations
        is_past = frame.generation < snapshot.generation
        draw = partial(progress_picture, snapshot, frame.champion, size, is_past=is_past)
        frame.offer("prediction", (*frame.shown, size, totals, is_past), draw)
        caption = "Rendering an episode…" if episodes else ""
    if episodes and episodes.failure:
        caption = f"It could not be rendered. {episodes.failure}"
    frame.offer("caption", (caption,), lambda: caption)


def _prediction_title(frame: Frame) -> str:
    if not frame.scene:
        episodes = frame.live.episodes
        has_episode = episodes and episodes.episode_of(frame.champion)
        return "What it does" if has_episode or frame.live.run.task.can_replay else "Progress"
    if (hovered := _hovered(frame)) is None:
        return "What it predicts"
    return f"This {ACTIVATIONS[frame.network.functions[hovered]].label} node's output"
