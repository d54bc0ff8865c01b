from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import make_toy
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

import motoreeg as me


@pytest.mark.parametrize("model", [None, *me.models.MODELS])
def test_each_model_decodes_a_new_person_one_trial_at_a_time(toy, model):
    new = toy[toy.meta.subject == 4]
    decoder = me.Decoder(model, epochs=15, device="cpu").fit(toy[toy.meta.subject < 4]).adapt(new)
    assert decoder.score(new) > 0.9 and set(decoder.predict(new)) == {"left", "right"}
    together = decoder.predict_proba(new)
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose(decoder.predict_proba(new[7]), together[[7]], atol=1e-5)


@pytest.mark.parametrize("model", me.models.MODELS)
@pytest.mark.parametrize("n_trials", [6, 33])
def test_it_learns_from_less_than_a_batch_and_from_one_trial_more(toy, model, n_trials):
    decoder = me.Decoder(model, epochs=60).fit(toy[:n_trials])
    assert decoder.score(toy[:n_trials]) == 1


def test_arrays_give_back_the_labels_that_they_came_with(toy):
    one = toy[toy.meta.subject == 1]
    for labels in (np.array([7, 3])[one.y], np.array(["up", "down"])[one.y]):
        decoder = me.Decoder("csp-lda").fit(one.x * 1e-6, labels.tolist())
        assert decoder.predict(one.x * 1e-6).tolist() == labels.tolist()
    assert me.Decoder("csp-lda").fit(one.x, one.y).predict(one).tolist() == one.labels.tolist()


def test_scikit_learn_can_clone_search_and_cross_validate_it(toy):
    one = toy[toy.meta.subject == 1]
    assert cross_val_score(me.Decoder("csp-lda"), one.x, one.y, cv=3, error_score="raise").min() > 0.9
    for labels in (one.y, one.labels):
        search = GridSearchCV(me.Decoder(), {"model": ["csp-lda", "tangent"]}, cv=GroupKFold(3), error_score="raise")
        assert search.fit(one, labels, groups=one.meta.run).best_score_ > 0.9
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_).predict(one)


def test_labels_given_beside_trials_are_the_ones_learned(toy):
    assert me.Decoder("csp-lda").fit(toy, 1 - toy.y).score(toy) < 0.1


def test_a_new_person_needs_adapt_and_more_than_a_handful_of_trials(toy):
    decoder, new = me.Decoder("csp-lda").fit(toy[toy.meta.subject < 4]), toy[toy.meta.subject == 4]
    with pytest.raises(me.MotoreegError, match=r"subject 4. Call decoder.adapt"):
        decoder.predict(new)
    with pytest.raises(me.MotoreegError, match="at least 10 trials"):
        decoder.adapt(new[:5])
    with pytest.raises(me.MotoreegError, match="adapt"):  # subject 1 of another study is somebody else
        decoder.predict(replace(toy[:20], source="simulator"))
    assert len(me.Decoder("csp-lda", align=False).fit(toy[toy.meta.subject < 4]).predict(new[0])) == 1


def test_channels_are_matched_by_name_and_other_differences_are_refused(toy):
    decoder = me.Decoder("tangent").fit(toy)
    np.testing.assert_allclose(decoder.predict_proba(toy.pick(toy.channels[::-1])), decoder.predict_proba(toy))
    for other, cause in [
        (toy.pick(["C3", "C4"]), "No channel named Cz, P3, P4"),
        (replace(toy, band=(1, 30)), r"these have band=\(1, 30\)"),
        (replace(toy, tmin=1), r"window=\(1, 2.6\)"),
        (replace(toy, sfreq=160), "sfreq=160"),
        (toy.x[..., :100], "5 × 100"),
    ]:
        with pytest.raises(me.MotoreegError, match=cause):
            decoder.predict(other)


def test_a_mirror_image_gets_the_mirrored_answer(toy):
    decoder = me.Decoder("eegnet", epochs=2, align=False).fit(toy)
    mirrored = replace(toy, x=toy.x[:, [2, 1, 0, 4, 3]])
    np.testing.assert_allclose(decoder.predict_proba(mirrored), decoder.predict_proba(toy)[:, ::-1], atol=1e-6)
    assert me.Decoder("csp-lda").fit(replace(toy, classes=["yes", "no"])).mirror_ is None


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinity"), (0, "flat")])
def test_unusable_trials_are_named(toy, value, cause):
    decoder = me.Decoder("csp-lda").fit(toy)
    toy.x[9] = value
    for call in (decoder.fit, decoder.predict, decoder.adapt):
        with pytest.raises(me.MotoreegError, match=f"{cause}.*index 9"):
            call(toy)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "eegnett"}, "Choose from: csp-lda"),
        ({"epochs": 0}, "epochs must be"),
        ({"batch_size": 2.5}, "batch_size must be"),
        ({"learning_rate": -1}, "learning_rate must be"),
        ({"validation": 20}, "is a share"),
        ({"patience": 3}, "needs validation"),
        ({"options": {"dropuot": 0.1}}, "Choose from: .*dropout"),
        ({"model": "msft", "options": "paper"}, "options must be a dict"),
        ({"model": "msft", "options": {"preset": ["paper"]}}, "Choose from: laptop, paper"),
    ],
)
def test_bad_settings_are_named(toy, settings, cause):
    with pytest.raises(me.MotoreegError, match=cause):
        me.Decoder(**settings).fit(toy)


def test_one_class_and_missing_labels_are_refused(toy):
    with pytest.raises(me.MotoreegError, match="two classes"):
        me.Decoder().fit(toy.of_class("left"))
    with pytest.raises(me.MotoreegError, match="one label for each"):
        me.Decoder().fit(toy.x)


def test_an_interrupted_fit_leaves_the_decoder_the_trials_and_the_random_state_as_they_were(toy):
    decoder = me.Decoder("eegnet", epochs=2).fit(toy)
    before, state, other = decoder.predict_proba(toy), torch.get_rng_state(), make_toy(seed=1)

    def interrupt(history):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        decoder.fit(other, callback=interrupt)
    np.testing.assert_array_equal(decoder.predict_proba(toy), before)
    np.testing.assert_array_equal(other.x, make_toy(seed=1).x)
    assert torch.equal(torch.get_rng_state(), state)


def test_validation_stops_a_decoder_that_can_only_memorise(toy):
    toy.y = np.random.default_rng(0).permutation(toy.y)
    history = me.Decoder("eegnet", epochs=100, learning_rate=0.03, validation=0.25, patience=3).fit(toy).history_
    assert 4 <= len(history) < 100 and history.validation_accuracy.between(0, 1).all()
