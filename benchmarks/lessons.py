"""On how many seeds each lesson's claim holds, for every choice of its controls."""

import argparse
import itertools

from neuro.experiments.lesson_claims import Outcome
from neuro.experiments.lessons import LESSONS, SEED, Lesson, LessonChoice
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot

RACES = [lesson for lesson in LESSONS.values() if lesson.entrants]
NEEDED_SHARE = 0.9


def every_setup(lesson: Lesson) -> list[dict[str, object]]:
    """Return each combination of values for a lesson's controls, other than the seed."""
    options = {control.name: control.options for control in lesson.controls if control != SEED}
    return [dict(zip(options, values, strict=True)) for values in itertools.product(*options.values())]


def finished_race(choice: LessonChoice) -> Outcome:
    """Run a lesson's race to its end, and return its outcome."""
    results = []
    for entrant in choice.entrants():
        if not entrant.is_pruned:
            run = Run(entrant.recipe)
            run.finish()
        results.append(choice.lesson.result(Snapshot.of(run)))
    return choice.outcome(results)


def main() -> None:
    """Print a count for each set-up, and what happened on the seeds that went otherwise."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--lesson", action="append", choices=[lesson.name for lesson in RACES])
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    fewest = arguments.seeds
    for lesson in [LESSONS[name] for name in arguments.lesson or ()] or RACES:
        for values in every_setup(lesson):
            choices = [LessonChoice.of(lesson.name, seed=seed, **values) for seed in seeds]
            outcomes = [finished_race(choice) for choice in choices]
            n_held = sum(outcome.holds for outcome in outcomes)
            fewest = min(fewest, n_held)
            setup = ", ".join(f"{name}={value}" for name, value in values.items())
            print(f"{n_held:2} of {len(outcomes)}  {lesson.name} ({setup}): {outcomes[0].claim}", flush=True)
            for seed, outcome in zip(seeds, outcomes, strict=True):
                if not outcome.holds:
                    print(f"          seed {seed}: {outcome.figures}")
    if fewest < NEEDED_SHARE * arguments.seeds:
        raise SystemExit(f"A claim held on only {fewest} of {arguments.seeds} seeds.")


if __name__ == "__main__":
    main()
