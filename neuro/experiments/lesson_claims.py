"""What each lesson claims, as a check on its finished race. The page, the tests and a benchmark all use these."""

from typing import NamedTuple

from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.editing import shared_nodes
from neuro.network.graph import Network
from neuro.network.pruning import prune
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.tasks.metric import SQUARED_ERROR, WRONG_LABELS
from neuro.words import counted, listed

ALMOST_EXACT = 1e-6
"""Below this test error, a network fits its target "almost exactly"."""
INEXACT = 1e-4
"""Above this one it clearly does not."""
CLOSE = 1e-3
"""Below this one it "comes close"."""
LONG_BALANCE = 700
"""From this mean number of steps on, of the 1,000 in an episode, a network "balances the poles"."""


class Outcome(NamedTuple):
    """A claim, whether it held in one race, and that race's figures as a sentence."""

    claim: str
    holds: bool
    figures: str

    @property
    def text(self) -> str:
        """What happened this time, as the page says it."""
        if self.holds:
            return f"As expected, {self.claim}. {self.figures}"
        return f"This seed is an exception. {self.figures} On most seeds, {self.claim}."


class Exploration(NamedTuple):
    """The generation at which a run solved its world, if it did, and how many places it has visited."""

    solved_at: int | None
    n_places: int

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Exploration":
        """Return a run's exploration so far."""
        return cls(snapshot.totals.solved_at, len(snapshot.visits.places))

    def __str__(self) -> str:
        arrival = "never reached the goal"
        if self.solved_at is not None:
            arrival = f"reached the goal at generation {self.solved_at:,}"
        return f"visited {counted(self.n_places, 'place')} and {arrival}"


def shapes(sigmoids: Champion, gaussians: Champion, *, target: str, neurons: int) -> Outcome:
    """Check that one neuron fits only its own shape, and that several of the other kind can imitate it."""
    if target == "gaussian":
        suited, suited_name = gaussians, "Gaussian"
        other, other_name = sigmoids, "sigmoid"
    else:
        suited, suited_name = sigmoids, "sigmoid"
        other, other_name = gaussians, "Gaussian"
    figures = (
        f"The test error is {_error(suited)} with {counted(suited.network.n_hidden, suited_name)}, "
        f"and {_error(other)} with {counted(other.network.n_hidden, other_name)}{_arrangement(other.network)}."
    )
    is_exact = suited.judged_score < ALMOST_EXACT
    if neurons == 1:
        claim = f"only the {suited_name} fits almost exactly"
        return Outcome(claim, is_exact and other.judged_score > INEXACT, figures)
    claim = f"the {suited_name} network fits almost exactly, and several {other_name}s come close"
    return Outcome(claim, is_exact and other.judged_score < CLOSE and other.network.n_hidden > 1, figures)


def mixing(mixed: Champion, sigmoids: Champion, gaussians: Champion, *, neurons: int) -> Outcome:
    """Check that two neurons suffice only if they differ, and that uniform networks come close with more."""
    uniform = (sigmoids, gaussians)
    figures = (
        f"The test error is {_error(mixed)} for the mixed network ({_functions(mixed.network)}), "
        f"{_error(sigmoids)} with {counted(sigmoids.network.n_hidden, 'sigmoid')} "
        f"and {_error(gaussians)} with {counted(gaussians.network.n_hidden, 'Gaussian')}."
    )
    if neurons == 2:
        counts = mixed.network.function_counts
        has_one_of_each = counts[CODES["sigmoid"]] == counts[CODES["gaussian"]] == 1
        are_behind = all(champion.judged_score > INEXACT for champion in uniform)
        holds = has_one_of_each and mixed.judged_score < ALMOST_EXACT and are_behind
        return Outcome("only the mixed network fits almost exactly, with a neuron of each kind", bool(holds), figures)
    holds = all(champion.judged_score < CLOSE and champion.network.n_hidden > 2 for champion in uniform)
    return Outcome("both uniform networks come close, with more than two neurons", holds, figures)


def xor(champion: Champion, _pruned: Champion, *, hidden: int) -> Outcome:
    """Check that XOR is solved with one hidden neuron, and that any others end with the zero function."""
    pruning = prune(champion.network)
    n_zero = list(pruning.reasons.values()).count("zero")
    figures = (
        f"It gets {round(4 * (1 - champion.train_score))} of the 4 rows right. Pruning removes "
        f"{counted(len(pruning.reasons), 'neuron')}, and the hidden layer keeps {_functions(pruning.network)}."
    )
    holds = champion.train_score == 0 and pruning.network.n_hidden == 1 and n_zero == hidden - 1
    return Outcome("one hidden neuron and the output solve XOR", holds, figures)


def sharing(champion: Champion, *, functions: str) -> Outcome:
    """Check that one sine neuron serves both outputs, and that no network of this size does as well without it."""
    network = champion.network
    figures = f"The test error is {_error(champion)}, with {_functions(network)}."
    if functions == "without":
        claim = f"without a sine the test error stays above {INEXACT:g}"
        return Outcome(claim, champion.judged_score > INEXACT, figures)
    sines = network.node_ids[network.functions == CODES["sin"]].tolist()
    shares_a_sine = not shared_nodes(network).isdisjoint(sines)
    claim = f"a sine neuron serves both outputs, and the test error falls below {INEXACT:g}"
    if not shares_a_sine:
        figures += " No sine neuron is shared."
    return Outcome(claim, shares_a_sine and champion.judged_score < INEXACT, figures)


def overfitting(grown: Champion, frugal: Champion, *, rows: int) -> Outcome:
    """Check that on few rows the larger network fits the noise, and that many rows close the gap."""
    figures = f"The left one has {_size_and_errors(grown)}. The right one has {_size_and_errors(frugal)}."
    if rows == 200:
        holds = all(champion.judged_score < 2 * champion.train_score for champion in (grown, frugal))
        return Outcome("neither test error is as much as twice the training error", holds, figures)
    is_far_larger = grown.network.n_connections > 3 * frugal.network.n_connections
    holds = is_far_larger and grown.train_score < frugal.train_score and grown.judged_score > frugal.judged_score
    return Outcome("the left network is far larger, better on the training rows and worse on new ones", holds, figures)


def gradients(guessed: Champion, fitted: Champion, *, data: str) -> Outcome:
    """Check that fitting the weights ends with a far lower error than guessing them."""
    if data == "spirals":
        metric = WRONG_LABELS
        claim = "gradients end with less than half as many wrong labels"
        holds = fitted.judged_score < guessed.judged_score / 2
    else:
        metric = SQUARED_ERROR
        claim = "gradients end with less than a tenth of the error"
        holds = fitted.judged_score < guessed.judged_score / 10
    figures = (
        f"The test error is {metric.text(fitted.judged_score)} with gradients, "
        f"and {metric.text(guessed.judged_score)} by chance."
    )
    return Outcome(claim, holds, figures)


def rewards(champion: Champion, *, world: str) -> Outcome:
    """Check that scores alone lead to an agent that copes with starts that it never trained on."""
    score = champion.judged_score
    if world == "bird":
        claim = "the bird learns to pass at least 90 of the 100 gaps"
        figures = f"On courses that it never trained on, it passes {score:.0f} on average."
    else:
        claim = "the car learns to score at least 90, where a whole lap is worth 100"
        figures = f"On tracks that it never trained on, it scores {score:.0f} on average."
    return Outcome(claim, score >= 90, figures)


def memory(forgetful: Champion, remembering: Champion, *, speeds: str) -> Outcome:
    """Check that memory makes the difference when the speeds are hidden, and only then."""
    with_it, without = remembering.judged_score, forgetful.judged_score
    figures = f"On new starts, the poles stay up for {with_it:,.0f} steps with memory and {without:,.0f} without."
    if speeds == "hidden":
        return Outcome("memory keeps the poles up more than three times as long", with_it > 3 * without, figures)
    return Outcome("both networks balance the poles", min(with_it, without) >= LONG_BALANCE, figures)


def structure(grown: Champion, fixed: Champion, *, hidden: int) -> Outcome:
    """Check that both searches succeed, and that the evolved shape is far smaller than a generous fixed one."""
    figures = f"HA-NEAT lasts {_steps_and_size(grown)}, and CMA-ES {_steps_and_size(fixed)}."
    both_balance = min(grown.judged_score, fixed.judged_score) >= LONG_BALANCE
    if not hidden:
        return Outcome("both balance the poles, so this world needs no hidden neuron", both_balance, figures)
    is_far_smaller = 2 * grown.network.n_connections < fixed.network.n_connections
    claim = "both balance the poles, and the evolved shape has less than half as many connections"
    return Outcome(claim, both_balance and is_far_smaller, figures)


def novelty(by_fitness: Exploration, by_novelty: Exploration) -> Outcome:
    """Check that novelty search solves the maze, and that selecting by the score does so later or never."""
    first, rival = by_novelty.solved_at, by_fitness.solved_at
    holds = first is not None and (rival is None or first < rival)
    return Outcome("novelty reaches the goal first", holds, f"Novelty {by_novelty}. Fitness {by_fitness}.")


def _steps_and_size(champion: Champion) -> str:
    return f"{champion.judged_score:,.0f} steps with {counted(champion.network.n_connections, 'connection')}"


def _error(champion: Champion) -> str:
    return SQUARED_ERROR.text(champion.judged_score)


def _size_and_errors(champion: Champion) -> str:
    connections = counted(champion.network.n_connections, "connection")
    return f"{connections}, training error {SQUARED_ERROR.text(champion.train_score)} and test error {_error(champion)}"


def _functions(network: Network) -> str:
    """The hidden neurons, as in "1 Sigmoid neuron and 2 Gaussian neurons"."""
    counts = zip(ACTIVATIONS, network.function_counts.tolist(), strict=True)
    kinds = [counted(count, f"{activation.label} neuron") for activation, count in counts if count]
    return listed(kinds) or "no hidden neuron"


def _arrangement(network: Network) -> str:
    """How the hidden neurons are joined, as the end of a sentence."""
    hidden = prune(network).network.nodes()[: -network.n_outputs]
    if len(hidden) < 2:
        return ""
    ids = {node.id for node in hidden}
    if any(source in ids for node in hidden for source, _ in node.links):
        return ", of which one feeds another"
    return " side by side"
