from dataclasses import replace

import mne
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motoreeg as me
from motoreeg.data.epoching import Recording, make_trials
from motoreeg.data.subjects import format_numbers, parse_numbers


def test_indexing_keeps_signals_labels_and_origins_together(toy):
    third = toy[toy.meta.subject == 3]
    assert third.shape == (36, 5, 128) and third.subjects == [3]
    np.testing.assert_array_equal(third[third.meta.run == 8].x, toy.x[84:96])
    assert toy[[5, 0]].labels.tolist() == ["right", "left"] and toy[[5, 0]].meta.trial.tolist() == [5, 0]
    assert len(toy[-1]) == 1 and len(toy[10:20]) == 10


def test_picking_and_cropping(toy):
    small = toy.pick(["c4", "C3"]).crop(0.5, 1)
    assert small.channels == ["C4", "C3"] and small.window == (0.5, 1)
    np.testing.assert_array_equal(small.x, toy.x[:, [2, 0], 40:80])
    with pytest.raises(me.MotoreegError, match="No channel named C9. The channels are: C3, Cz, C4"):
        toy.pick(["C9"])
    with pytest.raises(me.MotoreegError, match="run from 0 to 1.6 s"):
        toy.crop(1, 4)


@pytest.mark.parametrize("change", [{"y": np.zeros(3)}, {"y": np.full(144, 2)}, {"channels": ["C3"]}])
def test_parts_that_disagree_are_refused(toy, change):
    with pytest.raises(me.MotoreegError):
        replace(toy, **change)


def test_round_trip_through_mne_epochs(toy):
    toy = replace(toy, source="simulator", tmin=-0.5)
    epochs = toy.to_epochs()
    assert len(epochs["left"]) == 72 and np.abs(epochs.get_data()).max() < 1e-3
    back = me.Trials.from_epochs(epochs)
    np.testing.assert_allclose(back.x, toy.x, rtol=1e-6)
    assert back.meta.equals(toy.meta) and back.labels.tolist() == toy.labels.tolist()
    assert (back.channels, back.sfreq, back.tmin, back.band, back.simulated) == (toy.channels, 80, -0.5, (8, 30), True)


def clock_recording(onsets, first_samp=0):
    """A recording in which, after the average reference, C3 reads the number of the sample."""
    ramp = np.arange(1000) * 1e-6
    raw = mne.io.RawArray([ramp, -ramp], mne.create_info(["C3", "C4"], 100, "eeg"), first_samp, verbose="error")
    raw.set_annotations(mne.Annotations(onsets, 0, ["AB"[k % 2] for k in range(len(onsets))]))
    return Recording.of(raw, {"A": "a", "B": "b"})


@given(
    samples=st.sets(st.integers(0, 999), max_size=8),
    start=st.integers(-200, 200),
    length=st.integers(3, 300),
    first_samp=st.sampled_from([0, 4321]),
)
def test_a_trial_that_overhangs_is_dropped_with_its_label(samples, start, length, first_samp):
    samples = sorted(samples | {400})
    recording = clock_recording(np.array(samples) / 100, first_samp)
    trials = make_trials([recording], ["a", "b"], band=None, window=(start / 100, (start + length) / 100), sfreq=100)
    kept = [k for k, sample in enumerate(samples) if 0 <= sample + start <= 1000 - length]
    assert trials.meta.trial.tolist() == kept and trials.y.tolist() == [k % 2 for k in kept]
    assert trials.dropped == len(samples) - len(kept)
    np.testing.assert_allclose(trials.x[:, 0], [samples[k] + start + np.arange(length) for k in kept], atol=1e-3)


@pytest.mark.parametrize(
    ("window", "cause"), [((4, 0), "its start, then its end"), ((0, 1e9), "at most 60"), ((20, 21), "overhang")]
)
def test_an_impossible_window_is_refused(window, cause):
    with pytest.raises(me.MotoreegError, match=cause):
        make_trials([clock_recording([1.0])], ["a", "b"], band=None, window=window, sfreq=100)


@given(st.sets(st.integers(1, 109), min_size=1))
def test_subject_lists_read_back(numbers):
    assert parse_numbers(format_numbers(numbers)) == sorted(numbers)


@pytest.mark.parametrize("text", ["1-3,7", "7 1–3", ["1-2", "3", "7"], np.array([7, 1, 2, 3, 3])])
def test_subjects_as_people_type_them(text):
    assert parse_numbers(text) == [1, 2, 3, 7]


@pytest.mark.parametrize("text", [0, 110, "4-1", "one", "", [], 1.5, "1-99999999999", range(1, 10**12)])
def test_impossible_subjects_are_refused(text):
    with pytest.raises(me.MotoreegError, match="from 1 to 109"):
        parse_numbers(text)
