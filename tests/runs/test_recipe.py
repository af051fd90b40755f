from dataclasses import replace

from neuro.runs.options import tuned_settings
from neuro.runs.recipe import Recipe
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask


class TaskWithDefaults(FitnessTask):
    def default_settings(self, algorithm):
        return {"population": 20, "add_node": 0.5}


CHOICE = TaskChoice.of(TaskWithDefaults(lambda network: 0, inputs=1, outputs=1))


def test_the_users_settings_override_the_tasks_defaults():
    settings = Recipe.create(CHOICE, "neat", {"population": 30}).settings
    assert (settings.population, settings.add_node) == (30, 0.5)


def test_a_recipes_options_repeat_a_setting_that_undoes_the_tasks_default():
    recipe = Recipe.create(CHOICE, "neat", {"population": 100})
    assert tuned_settings(recipe) == [("population", "100")]
    without_task = replace(recipe, data=TaskChoice(CHOICE.label))
    assert Recipe.create(CHOICE, "neat", dict(tuned_settings(without_task))) == recipe
