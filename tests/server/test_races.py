"""A lesson's address, and the races that one browser holds."""

import pytest

from neuro.experiments.lessons import LESSONS, LessonChoice
from neuro.server.lesson_links import lesson_link, linked_lesson
from neuro.server.race import MAX_RACES, Races


class Turns:
    """A scheduler that gives no turns, so that the test can give them."""

    def wake(self, live):
        pass


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_link_brings_back_every_control(lesson):
    for place in (0, -1):
        choice = LessonChoice.of(lesson.name, **{control.name: control.options[place] for control in lesson.controls})
        assert linked_lesson(lesson_link(choice)) == (choice, [])
    assert lesson_link(LessonChoice.of(lesson.name)) == {"lesson": lesson.name}


@pytest.mark.parametrize("seed", ["", "-1", "10000", "1.5", "nan", "9" * 5000])
def test_a_wrong_part_of_a_link_falls_back_alone(seed):
    choice, [complaint] = linked_lesson({"lesson": "mixing", "neurons": "5", "seed": seed})
    assert choice == LessonChoice.of("mixing", neurons=5)
    assert complaint == f"Seed cannot be {seed[:40]!r}."


def test_an_unknown_lesson_opens_the_first():
    assert linked_lesson({"lesson": "nine"}) == (LessonChoice.of("functions"), ["There is no lesson 'nine'."])


def test_each_choice_has_its_own_race_and_the_longest_unwatched_makes_room():
    races = Races(Turns())
    watched, *others = [races.open(LessonChoice.of("shapes", seed=seed)) for seed in range(MAX_RACES)]
    others[0].play()
    assert races.open(LessonChoice.of("shapes")) is watched
    newest = races.open(LessonChoice.of("sharing"))
    assert [races.find(race.id) for race in (watched, *others, newest)] == [watched, None, *others[1:], newest]
    assert {live.snapshot.status for live in others[0].runs} == {"paused"}


def test_a_race_has_an_outcome_only_while_it_is_over():
    race = Races(Turns()).open(LessonChoice.of("shapes"))
    race.play()
    for live in race.runs:
        assert race.outcome == ""
        live.run.finish()
        live.take_turn()
    assert race.outcome.startswith("As expected, only the Gaussian fits almost exactly.")
    race.play()
    assert race.outcome == ""
