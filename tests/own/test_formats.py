"""Every format gives the same trials, and a broken file is refused by name."""

import os
import sys
from pathlib import Path

import mne
import numpy as np
import pandas as pd
import pytest
from writers import CAP, EVENTS, FORMATS, make_raw, write

import motoreeg as me
from motoreeg.data import physionet
from motoreeg.data.own import formats
from motoreeg.data.own.markers import count_markers

BOTH = EVENTS | {"1": "left", "2": "right"}


def assert_same(trials, expected, tolerance=0.05):
    assert (trials.channels, trials.sfreq) == (expected.channels, expected.sfreq)
    assert trials.labels.tolist() == expected.labels.tolist()
    np.testing.assert_allclose(trials.x, expected.x, atol=tolerance)


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_gives_the_trials_of_the_recording(kind, tmp_path):
    raw = make_raw()
    trials = me.read(write(raw, tmp_path, kind), BOTH, band=None)
    x = 1e6 * raw.get_data()
    expected = me.data.cut_epochs(x - x.mean(axis=0), raw.annotations.onset, 128, (0, 4))
    assert_same(trials, me.Trials(expected, np.arange(12) % 2, ["left", "right"], CAP, 128))
    assert trials.meta[["subject", "run"]].iloc[0].tolist() == ([7, 2] if kind == "bids" else [1, 1])


@pytest.mark.parametrize("kind", FORMATS)
def test_a_real_run_is_the_same_in_each_format(kind, tmp_path, real):
    raw = physionet.read_run(1, 4).set_montage(None)
    expected = me.load("left-right", 1)
    assert_same(me.read(write(raw, tmp_path, kind), BOTH), expected[expected.meta.run == 4])


def test_physionets_own_files_read_as_they_load(real, tmp_path):
    trials, expected = me.read(physionet.path_of(2, 8), EVENTS), me.load("left-right", 2)
    assert_same(trials, expected[expected.meta.run == 8], 1e-4)
    assert me.Decoder("csp-lda").fit(expected).trained_on(trials).all()
    with pytest.raises(me.MotoreegError, match="T1 and T2 mean different limbs"):
        me.read(physionet.path_of(2, 8).parent, EVENTS)


def test_objects_in_memory_give_the_same_trials_and_are_not_changed():
    raw = make_raw()
    before, expected = raw.get_data(), me.read(raw, EVENTS, band=None)
    events, codes = mne.events_from_annotations(raw)
    epochs = mne.Epochs(raw, events, codes, -1, 4.5, baseline=None)
    assert_same(me.read(epochs, EVENTS, None, (0, 4)), expected)
    assert me.read(epochs, EVENTS).window == pytest.approx((-1, 4.5 + 1 / 128))

    track = np.zeros(raw.n_times)
    track[events[:, 0]] = events[:, 2]
    arrays = {"band": None, "sfreq": 128, "channels": CAP}
    assert_same(me.read(1e6 * before, BOTH, labels=track, **arrays), expected)
    assert_same(me.read(expected.x, labels=expected.labels, **arrays), expected)
    assert np.array_equal(raw.get_data(), before) and len(raw.annotations) == 12


def test_a_moabb_data_set_keeps_its_subjects_sessions_and_classes(tmp_path, monkeypatch):
    monkeypatch.setenv("_MNE_FAKE_HOME_DIR", str(tmp_path))
    from moabb.datasets.fake import FakeDataset

    montage = mne.channels.make_standard_montage("colin27_1005")  # MOABB 1.7 asks by a name that MNE 1.14 dropped
    monkeypatch.setattr("moabb.datasets.fake.make_standard_montage", lambda _: montage)
    data = FakeDataset(["left_hand", "feet"], n_subjects=3, duration=40, n_events=6, seed=0)
    data.interval = [2, 6]  # as in BCI Competition IV 2a, whose markers come 2 s before the cue
    trials = me.read(data, band=None, subjects=[1, 3], unit="V")
    raw = data.get_data([1])[1]["0"]["0"]
    start = mne.find_events(raw, verbose="error")[0, 0] + 2 * 128
    assert (trials.classes, trials.subjects, sorted(set(trials.meta.run))) == (
        ["left_hand", "feet"],
        [1, 3],
        [1, 2, 3, 4],
    )
    np.testing.assert_allclose(trials.x[0], 1e6 * raw.get_data("eeg", start, start + 512), rtol=1e-5)


def test_a_long_recording_is_cut_in_blocks_with_no_seam(monkeypatch):
    raw = make_raw(sfreq=250, n_cues=30)
    whole = me.read(raw, EVENTS, (1, 30), sfreq=160)
    monkeypatch.setattr("motoreeg.data.epoching.BLOCK", 1)
    monkeypatch.setattr("motoreeg.data.own.quality.BLOCK", 50_000)
    assert_same(me.read(raw, EVENTS, (1, 30), sfreq=160), whole, 1e-4)


@pytest.mark.parametrize("kind", ["edf", "bdf", "vhdr", "set", "fif", "xdf"])
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"a,b\n1,2\n" * 99]
)
def test_an_empty_cut_off_or_mislabelled_file_is_refused_by_name(kind, damage, tmp_path):
    path = write(make_raw(), tmp_path, kind)
    victim = path.with_suffix(".eeg") if kind == "vhdr" else path
    victim.write_bytes(damage(victim.read_bytes()))
    with pytest.raises(me.MotoreegError, match=f"run.{kind} .*(empty|cut off)"):
        me.read(tmp_path, EVENTS)


def test_a_header_without_its_data_names_both(tmp_path):
    path = write(make_raw(), tmp_path, "vhdr")
    assert len(me.read(path.with_suffix(".eeg"), EVENTS)) == 12
    path.with_suffix(".eeg").unlink()
    with pytest.raises(me.MotoreegError, match="run.vhdr .*missing.*run.eeg"):
        me.read(path, EVENTS)


def test_an_edf_whose_recorder_was_never_stopped_is_read(tmp_path):
    path = write(make_raw(), tmp_path, "edf")
    path.write_bytes(path.read_bytes()[:236] + b"-1      " + path.read_bytes()[244:])
    assert len(me.read(path, EVENTS)) == 12


def test_a_missing_reader_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyxdf", None)
    with pytest.raises(me.MotoreegError, match="pip install pyxdf"):
        me.read(write(make_raw(), tmp_path, "xdf"), EVENTS)


def test_what_is_too_large_is_refused_before_a_sample_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("motoreeg.data.own.survey.measure", pytest.fail)
    monkeypatch.setattr(formats, "MOST_VALUES", 1000)
    with pytest.raises(me.MotoreegError, match="run.edf has 8 channels of 9,728 samples.*Split it"):
        me.read(write(make_raw(), tmp_path, "edf"))
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2_100_000_000)
    with pytest.raises(me.MotoreegError, match="huge.csv has 2.1 GB"):
        me.read(tmp_path / "huge.csv")


def _text(skip, columns):
    return lambda path: pd.read_csv(path, skiprows=skip, header=None, usecols=columns).to_numpy().T


def _mne(count):
    return lambda path: 1e6 * mne.io.read_raw(path, verbose="error").get_data()[:count]


def _edf(path):
    raw = mne.io.read_raw(path, verbose="error")
    return 1e6 * raw.get_data([name for name in raw.ch_names if name.startswith("EEG")])


def _xdf(path):
    return __import__("pyxdf").load_xdf(path)[0][0]["time_series"].T


@pytest.mark.parametrize(
    ("name", "reader", "sfreq", "first", "markers"),
    [
        ("mne/test.vhdr", _mne(26), 1000, "Fp1", {"Stimulus/S253": 2, "Stimulus/S255": 5, "Event/254": 3}),
        ("mne/test_bin_raw.fif", _mne(32), 1000, "EEG 001", {"253": 2, "254": 3, "255": 5}),
        ("mne/test_bdf_stim_channel.bdf", _mne(3), 500, "C3", {"1": 7, "2": 1, "4": 1}),
        ("mne/test_edf_stim_channel.edf", _edf, 128, "Fp1", {"100": 12}),
        ("muse/Left.2023-01-29 19_40_45.975919.csv", _text(1, range(1, 5)), 256, "TP9", {}),
        ("openbci/OpenBCI_GUI-v6-blinks-jawClench-alpha.txt", _text(5, range(1, 9)), 250, "EXG Channel 0", {}),
        ("openbci/OpenBCI_2016-02-13_focus.txt", _text(5, range(1, 9)), 250, "column 2", {}),
        ("openbci/SDconverted-2014-10-22_16-27-06.txt", _text(1, range(1, 9)), 250, "column 2", {}),
        ("xdf/minimal.xdf", _xdf, 10, "EEG 1", {"Hello": 2, "World": 2}),
    ],
)
def test_files_from_real_programs_give_what_a_plain_reader_gives(name, reader, sfreq, first, markers):
    path = Path(os.environ.get("MOTOREEG_SAMPLES", "nowhere"), name)
    if not path.exists():
        pytest.skip("needs the sample files of other programs, in the folder that MOTOREEG_SAMPLES names")
    (survey,) = me.data.Study(path, sfreq=sfreq if "muse" in name or "SD" in name else None).surveys
    assert (survey.sfreq, next(iter(survey.channels))) == (sfreq, first)
    assert count_markers(survey.markers).items() >= markers.items()
    ours = 1e6 * survey.scale(None) * survey.source.open().get_data(list(survey.channels.values()))
    np.testing.assert_allclose(ours, reader(path), rtol=1e-9)
