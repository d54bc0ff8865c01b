import numpy as np
import pytest
from IPython.display import HTML, Image

import motoreeg as me
from motoreeg import plots
from motoreeg.course import Exercise, LiveCurves, Mistake, Question, choice, slider, widget
from motoreeg.lab import FIRST_LESSON, copy_lessons


def centre(x):
    return x - x.mean(axis=0)


def raising(error):
    def answer(x):
        raise error

    return answer


EXERCISE = Exercise(
    centre,
    cases=lambda: [(np.arange(6.0).reshape(3, 2) ** 2,), (np.eye(4),)],
    mistakes=[Mistake(lambda x: x - x.mean(), "One mean for all."), Mistake(raising(KeyError()), "Never said.")],
    hint="Use `axis` <here>.",
)


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (lambda x: np.subtract(x, x.mean(axis=0), out=x), "right", "all 2 inputs"),
        (lambda x: centre(x).astype(np.float32).tolist(), "right", "all 2 inputs"),
        (raising(NotImplementedError), "unsolved", "runs without it"),
        (lambda x: x - np.average(x), "wrong", "One mean for all."),
        (lambda x: 3 * centre(x), "wrong", "3 times"),
        (lambda x: centre(x).ravel(), "wrong", "has shape (6,), and it should have (3, 2)"),
        (lambda x: x * np.nan, "wrong", "NaN"),
        (lambda x: centre(x) + (x == 25), "wrong", "at [2, 1]"),
        (lambda x: None, "wrong", "return statement"),
        (lambda x: ..., "wrong", "numbers were expected"),
        (raising(KeyError("mean")), "wrong", "KeyError: 'mean'"),
    ],
)
def test_a_check_says_what_went_wrong(answer, status, words):
    verdict = EXERCISE.grade(answer)
    assert verdict.status == status and words in verdict.message


@pytest.mark.parametrize(("values", "words"), [([3, 1], "`[3, 1]`"), (list(range(99)), "a `list`")])
def test_a_check_shows_the_list_that_it_tried_if_that_is_short(values, words):
    assert f"Called with {words}," in Exercise(max, lambda: [(values,)], [], "").grade(min).message


def test_hint_and_solution_are_folded_and_text_stays_text():
    page = EXERCISE.page(raising(ValueError("<b>bold</b>")))
    assert page.count("<details") == 2 and " open" not in page and "centre" in page
    assert "<code>axis</code> &lt;here&gt;" in page and "<b>bold" not in page


def test_the_right_option_of_a_quiz_has_no_fixed_place():
    pages = [Question(f"Why {k}?", ("yes", "so"), [("no", "since"), ("never", "as")]).page(1) for k in range(20)]
    assert {page[: page.index("Right.")].count("<details") for page in pages} == {1, 2, 3}


@pytest.fixture
def screen(monkeypatch):
    """Everything that was displayed or updated, in order."""

    class Screen(list):
        update = list.append

    shown = Screen()
    monkeypatch.setattr("motoreeg.course.widgets.display", lambda thing, **_: shown.append(thing) or shown)
    return shown


def test_a_widget_redraws_and_a_broken_one_shows_its_error_and_raises(screen):
    steps = slider("steps", np.arange(0, 0.4, 0.1), start=0.3)

    @widget(step=steps, title=choice("title", ["a", "b"]))
    def draw(step, title):
        fig, ax = plots.figure()
        ax.set_title(f"{title} {1 / step}")
        return fig

    steps.value = 0.1
    assert [type(thing) for thing in screen[1:]] == [Image, Image] and screen[1].data != screen[2].data
    with pytest.raises(ZeroDivisionError):
        steps.value = 0.0
    assert isinstance(screen[-1], HTML) and "ZeroDivisionError" in screen[-1].data


def test_live_curves_end_on_the_last_epoch(screen, toy):
    with LiveCurves(simulated=True) as curves:
        me.Decoder("eegnet", epochs=3).fit(toy, callback=curves)
    assert len(curves.history) == 3 and screen[0].data != screen[-1].data


def test_a_diagram_measures_shapes_and_leaves_the_network_alone():
    network = me.models.build("eegnet", 64, 640, 2)
    texts = [text.get_text() for text in plots.network(network, (64, 640)).axes[0].texts]
    assert {"64 × 640", "16 × 160", "16 × 20", "1,024"} <= set(texts)
    assert network.training and not network.spatial._forward_hooks


def test_a_scalp_map_shows_the_left_of_the_head_on_the_left_and_the_nose_up():
    channels = me.data.electrodes.PHYSIONET_CAP
    image = plots.scalp(np.array(channels) == "F3", channels).axes[0].images[0].get_array()
    row, column = np.unravel_index(np.nanargmax(image), image.shape)
    assert column < 0.45 * image.shape[1] and row > 0.6 * image.shape[0]


def test_every_class_of_a_task_has_its_own_colour():
    for task in me.data.TASKS.values():
        assert len({plots.colour(name) for name in task.classes} - {plots.GREY.lower()}) == len(task.classes)


def test_copying_the_lessons_again_keeps_a_learners_work(tmp_path):
    copy_lessons(tmp_path / "course")
    (tmp_path / "course" / FIRST_LESSON).write_text("my answers")
    (tmp_path / "course" / "03_spectrograms.ipynb").unlink()
    copy_lessons(tmp_path / "course")
    assert (tmp_path / "course" / FIRST_LESSON).read_text() == "my answers"
    assert (tmp_path / "course" / "03_spectrograms.ipynb").exists()


def test_a_scalp_map_names_the_marked_electrodes_where_they_lie():
    fig = me.plots.scalp(np.arange(5.0), ["Fz", "C3", "Cz", "C4", "Pz"], mark=["C4", "C3"])
    assert [(text.get_text(), np.sign(text.get_position()[0])) for text in fig.axes[0].texts] == [("C3", -1), ("C4", 1)]
