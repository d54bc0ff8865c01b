"""Ordinary trouble with channels, markers, units and folders."""

from pathlib import Path

import mne
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import CAP, EVENTS, make_raw, write

import motoreeg as me
from motoreeg.data.own.folders import owners

TEN = [*CAP, "F3", "F4"]


def changed(raw, change):
    x = raw.get_data()
    change(x)
    return mne.io.RawArray(x, raw.info, verbose="error").set_annotations(raw.annotations)


def test_channels_are_matched_by_name_and_unknown_ones_listed(capsys):
    raw = make_raw(1, [*CAP, "Wobble", "EOG left"])
    odd = (
        raw.copy().reorder_channels(raw.ch_names[::-1]).rename_channels({"C3": "EEG C3-REF", "Cz": "CZ", "C4": "c4.."})
    )
    trials = me.read([make_raw(), odd], EVENTS)
    assert trials.channels == CAP and "Wobble (unknown name)" in capsys.readouterr().out
    np.testing.assert_allclose(trials.x[12:], me.read(raw.pick(CAP), EVENTS).x, atol=1e-4)


def test_four_nameless_channels_decode_and_the_skipped_steps_are_named(capsys):
    trials = me.read([make_raw(seed, ["a", "b", "c", "d"]) for seed in range(2)], EVENTS)
    assert me.score(me.evaluate(me.Decoder("csp-lda"), trials)).accuracy == 1
    printed = capsys.readouterr().out
    for step in (
        "average reference is skipped",
        "No position is known for a, b",
        "Mirroring is skipped",
        "within-subject",
    ):
        assert step in printed


@given(
    rate=st.sampled_from([100, 125, 160, 250, 256, 499.7]),
    onset=st.floats(3, 15),
    start=st.floats(-2, 1),
    crop=st.floats(0, 0.9),
)
def test_cue_times_survive_any_rate_and_window(rate, onset, start, crop):
    times = np.arange(round(22 * rate)) / rate
    x = 1e-5 * np.sin(2 * np.pi * (times - onset) / 2.3)[None]
    raw = mne.io.RawArray(x, mne.create_info(["C3"], rate, "eeg"), verbose="error")
    raw.set_annotations(mne.Annotations([onset], 0, ["T1"])).crop(crop)
    trials = me.read(raw, EVENTS, None, (start, start + 3), sfreq=128)
    np.testing.assert_allclose(trials.x[0, 0], 10 * np.sin(2 * np.pi * trials.times / 2.3), atol=0.12)  # half a sample


def test_files_at_different_rates_meet_at_the_lowest(capsys):
    trials = me.read([make_raw(0, sfreq=256), make_raw(1, sfreq=128)], EVENTS)
    assert (trials.shape, trials.sfreq) == ((24, 8, 512), 128) and "from 256 to 128" in capsys.readouterr().out
    with pytest.raises(me.MotoreegError, match="too slowly to hold 70 Hz"):
        me.read(make_raw(), EVENTS, (8, 70), sfreq=256)


@pytest.mark.parametrize(
    ("texts", "events"),
    [
        ((" T1  ", "t2"), EVENTS),
        (("1.0", "2"), {1: "left", "2 ": "right"}),
        (("Stimulus/S  1", "Stimulus/S 12"), {"S 1": "left", 12: "right"}),
        (("a", "A"), {"a": "left", "A": "right"}),
        (("left", "right"), None),
        (("left/cue", "right/cue"), ["left", "right"]),
    ],
)
def test_markers_are_matched_as_text(texts, events):
    assert me.read(make_raw(texts=texts), events).labels.tolist() == ["left", "right"] * 6


def test_a_repeat_counts_once_and_a_conflict_is_reported(capsys):
    raw = make_raw()
    raw.annotations.append([2, 8, 14.5], [0, 0, 1], ["T1", "T1", "BAD_blink"])
    assert me.read(raw, EVENTS).meta.onset.tolist() == [2, *range(20, 70, 6)]
    assert "conflict at 8 s" in capsys.readouterr().out


def test_a_trigger_channel_gives_a_marker_for_each_pulse():
    raw = make_raw(channels=[*CAP, "STI 014"]).set_channel_types({"STI 014": "stim"}, on_unit_change="ignore")

    def pulse(x):
        x[-1], x[-1, :9], x[-1, 900:950], x[-1, 950:951] = 0, 1, 2, 1

    trials = me.read(changed(raw, pulse).set_annotations(None), {1: "left", 2: "right"})
    assert ((trials.meta.onset * 128).tolist(), trials.y.tolist(), trials.channels) == ([0, 900, 950], [0, 1, 0], CAP)


def test_when_no_marker_matches_those_that_are_there_are_listed():
    with pytest.raises(me.MotoreegError, match="matches 'go', '1'. The markers are: 'T1' × 6, 'T2' × 6"):
        me.read(make_raw(), ["go", 1])


@pytest.mark.parametrize("kind", ["fif", "csv"])
@pytest.mark.parametrize(("factor", "seen", "unit"), [(1e6, r"1.*e\+07", "uV"), (1e-3, "0.01", "mV")])
def test_a_wrong_unit_is_refused_until_it_is_named(kind, factor, seen, unit, tmp_path):
    path = write(make_raw().apply_function(lambda x: factor * x), tmp_path, kind)
    with pytest.raises(me.MotoreegError, match=f'amplitude of {seen}.*unit="{unit}"'):
        me.read(path, EVENTS)
    np.testing.assert_allclose(me.read(path, EVENTS, unit=unit).x, me.read(make_raw(), EVENTS).x, atol=0.1)


def test_volts_under_a_header_of_microvolts(tmp_path):
    path = write(make_raw().apply_function(lambda x: 1e-6 * x), tmp_path, "vhdr")
    with pytest.raises(me.MotoreegError, match='unit="V"'):
        me.read(path, EVENTS)
    np.testing.assert_allclose(me.read(path, EVENTS, unit="V").x, me.read(make_raw(), EVENTS).x, atol=0.01)


@pytest.mark.parametrize(
    ("cause", "spoil"),
    [
        ("NaN", lambda x: x * np.inf),
        ("flat", lambda x: 0 * x),
        ("flat", lambda x: x / 1e4),
        ("railed", lambda x: (50 * x).clip(-2e-4, 2e-4)),
    ],
)
def test_a_dead_channel_is_named_and_stays_out_of_the_reference(cause, spoil, capsys):
    raw = make_raw(channels=TEN)
    trials = me.read(raw.copy().apply_function(spoil, "P3"), EVENTS)
    assert f"Left out: P3 ({cause}" in capsys.readouterr().out
    np.testing.assert_array_equal(trials.x, me.read(raw.drop_channels("P3"), EVENTS).x)


@given(start=st.integers(0, 9000), length=st.integers(40, 500), value=st.sampled_from([np.nan, np.inf, 0.1875]))
def test_a_passing_fault_drops_just_the_trials_it_touches_and_is_never_filtered(start, length, value):
    def spoil(x):
        x[3, start : start + length] = value

    trials = me.read(changed(make_raw(), spoil), EVENTS)
    untouched = [onset for onset in range(2, 70, 6) if not start - 512 < 128 * onset < start + length]
    assert trials.meta.onset.tolist() == untouched and trials.channels == CAP
    assert np.abs(trials.x).max() < 100


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("a.edf b.edf", [1, 1]),
        ("S001R04.edf S002R04.edf", [1, 2]),
        ("batch1/P07_a.edf batch2/P07_b.edf", [7, 7]),
        ("raw/sub-anna/ses-1/s01.edf raw/sub-02/x.edf", ["anna", "2"]),
        ("anna/s1.edf anna/day2/s2.edf ben/s1.edf", ["anna", "anna", "ben"]),
        ("day1/a.edf Session 2/a.edf 2024-05-01/a.edf train/a.edf tongue/a.edf", [1] * 5),
        ("day1/anna/a.edf day2/anna/a.edf", ["anna", "anna"]),
        ("left_60s_01.csv left_60s_02.csv", [1, 1]),
        ("subjects/anna/p300_1.edf subjects/ben/p300_1.edf", ["anna", "ben"]),
        ("subject_A.edf subject_B.edf", ["a", "b"]),
        ("A01T.gdf A01E.gdf A02T.gdf", [1, 1, 2]),
    ],
)
def test_which_file_is_whose(names, expected):
    paths = [Path("study", name) for name in names.replace("Session 2", "Session_2").split()]
    assert owners(paths, Path("study"), ["tongue"]) == expected


def test_strays_are_skipped_and_listed_and_runs_keep_their_order(tmp_path, capsys):
    for run in (10, 2):
        write(make_raw(run), tmp_path, "vhdr", f"take {run}")
    write(make_raw(3, texts=["rest"]), tmp_path, "edf", "eyes open")
    for name in ("notes.txt", "photo.jpg", "._take 2.vhdr"):
        (tmp_path / name).write_text("hello")
    assert me.read(tmp_path, EVENTS).meta.file.unique().tolist() == ["take 2.vhdr", "take 10.vhdr"]
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("notes.txt", "photo.jpg", "eyes open.edf")) and ".vmrk" not in printed


def test_a_file_without_markers_takes_its_class_from_its_name(tmp_path):
    for seed, name in enumerate(["Left 1", "right_1", "LEFT/2", "right-2", "upright"]):
        write(make_raw(seed, n_cues=2).set_annotations(None), tmp_path, "csv", name)
    trials = me.read(tmp_path, ["left", "right"], window=(1, 4))
    assert trials.labels.tolist() == ["left"] * 10 + ["right"] * 10 and not trials.dropped
    for _, train, test in me.data.split(trials, me.data.choose_protocol(trials)[0]):
        assert not set(trials.meta.file[train]) & set(trials.meta.file[test]) and set(trials.y[test]) == {0, 1}
    assert [me.read(tmp_path / name).classes for name in ("Left 1.csv", "upright.csv")] == [["left"], ["unknown"]]
    with pytest.raises(me.MotoreegError, match="recognising the run"):
        me.evaluate(me.Decoder(), trials[5:15])


@pytest.mark.parametrize("copy", [lambda raw: raw, lambda raw: raw.crop(31), lambda raw: raw.resample(200)])
@pytest.mark.parametrize("band", [(8, 30), None])
def test_a_recording_that_is_there_twice_is_used_once(copy, band, tmp_path, capsys):
    def with_mains(seed):
        return make_raw(seed).apply_function(lambda x: x + 2e-3 * np.sin(np.arange(len(x)) * np.pi * 100 / 128), "C3")

    write(with_mains(0), tmp_path, "fif", "sub-1/a")
    write(with_mains(1), tmp_path, "fif", "sub-2/b")
    write(copy(with_mains(0)), tmp_path, "edf", "sub-2/c")
    assert me.read(tmp_path, EVENTS, band).meta.file.value_counts().to_dict() == {"sub-1/a.fif": 12, "sub-2/b.fif": 12}
    assert "sub-2/c.edf is a duplicate of sub-1/a.fif" in capsys.readouterr().out


def test_a_cropped_copy_without_cues_is_known_in_a_folder_and_by_a_decoder(tmp_path):
    for seed, name in enumerate(["left 1", "left 2", "right 1", "right 2"]):
        write(make_raw(seed, n_cues=3).set_annotations(None), tmp_path, "edf", name)
    decoder = me.Decoder("csp-lda").fit(me.read(tmp_path))
    copy = write(make_raw(0, n_cues=3).set_annotations(None).crop(1.3).set_annotations(None), tmp_path, "csv", "left 3")
    fresh = write(make_raw(9, n_cues=3).set_annotations(None), tmp_path, "csv", "left 4")
    assert me.read(tmp_path).meta.file.str[:6].unique().tolist() == ["left 1", "left 2", "left 4", "right "]
    assert decoder.trained_on(me.read(copy, "left")).all() and not decoder.trained_on(me.read(fresh, "left")).any()


def test_the_end_of_a_trial_is_not_another_trial():
    assert len(me.read(make_raw(texts=["left", "left/end", "right", "right/end"]), ["left", "right"])) == 6


def test_a_run_that_stopped_early_blocks_nothing():
    trials = me.read([make_raw(0), make_raw(1, n_cues=1), make_raw(2)], EVENTS)
    assert sorted(len(one.test) for one in me.data.split(trials, me.data.choose_protocol(trials)[0])) == [1, 12, 12]


def test_files_of_epochs_and_a_log_in_one_folder(tmp_path):
    for subject in (1, 2, 3):
        me.read(make_raw(subject), EVENTS, None).to_epochs().save(tmp_path / f"S0{subject}-epo.fif")
    pd.DataFrame({"time": np.arange(120) / 100, "rt": np.cos(np.arange(120)), "cue": "left"}).to_csv(
        tmp_path / "log.csv"
    )
    trials = me.read(tmp_path, subjects="01-2")
    assert (trials.shape, trials.subjects) == ((24, 8, 512), [1, 2])


def test_one_run_is_split_in_time_with_a_guard_between_the_sides():
    trials = me.read(make_raw(n_cues=20), EVENTS, window=(-1, 7))
    splits = me.data.split(trials, me.data.choose_protocol(trials)[0])
    assert sorted(np.concatenate([one.test for one in splits])) == list(range(20))
    for _, train, test in splits:
        assert (
            np.abs(np.subtract.outer(trials.meta.onset[train].to_numpy(), trials.meta.onset[test].to_numpy())).min()
            == 12
        )


@pytest.mark.parametrize(
    ("texts", "n_cues", "cause"),
    [
        (["T1"], 12, "two classes or more"),
        (["T1", "T2"], 6, "Too few trials"),
        (["T1"] * 6 + ["T2"] * 6, 12, "slow drift"),
    ],
)
def test_trials_that_cannot_be_split_get_a_reason(texts, n_cues, cause):
    with pytest.raises(me.MotoreegError, match=cause):
        me.evaluate(me.Decoder(), me.read(make_raw(texts=texts, n_cues=n_cues), EVENTS))


def test_unbalanced_classes_raise_the_chance_level():
    trials = me.read(make_raw(texts=["T1", "T1", "T1", "T2"], n_cues=20), EVENTS)
    assert me.score(me.evaluate(me.Decoder("csp-lda"), trials)).chance == 0.75


def test_four_files_of_one_class_each_are_four_pieces_of_evidence():
    rows = [(1, run, trial, "ab"[run % 2], "ab"[run % 2], False, False) for run in range(4) for trial in range(50)]
    table = pd.DataFrame(rows, columns=["subject", "run", "trial", "label", "predicted", "simulated", "used_target"])
    assert me.score(table).low == me.analysis.binomial_interval(4, 4)[0] < 0.52


def test_a_decoder_is_adapted_to_more_channels_exactly_and_refuses_fewer():
    decoder, wide = me.Decoder("tangent").fit(me.read(make_raw(), EVENTS)), make_raw(1, TEN)
    narrow = me.read(wide.copy().pick(CAP), EVENTS)
    np.testing.assert_allclose(decoder.inputs(me.read(wide, EVENTS)), decoder.inputs(narrow), atol=1e-4)
    with pytest.raises(me.MotoreegError, match="No channel named Oz"):
        decoder.predict(narrow.pick(CAP[:-1]))
    with pytest.raises(me.MotoreegError, match="sfreq=128, but these have .*sfreq=100"):
        decoder.predict(me.read(wide, EVENTS, sfreq=100))
    with pytest.raises(me.MotoreegError, match="differ in F3, F4"):
        me.Decoder("tangent").fit(me.read(wide, EVENTS, channels=CAP)).predict(narrow)
