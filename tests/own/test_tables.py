"""Text as people really save it reads like the clean file, or the message names what is ambiguous."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import EVENTS, as_table, make_raw

import motoreeg as me

RAW = make_raw(channels=["TP9", "AF7", "AF8", "TP10"], sfreq=100, n_cues=2)
CLEAN, N = me.read(RAW, EVENTS, band=None), RAW.n_times


def assert_clean(path, channels=CLEAN.channels, events=EVENTS, **settings):
    trials = me.read(path, events, band=None, **settings)
    assert (trials.channels, trials.sfreq, trials.labels.tolist()) == (channels, 100, ["left", "right"])
    np.testing.assert_allclose(trials.x, CLEAN.x, atol=1e-3)


@given(
    style=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (",", ",")]),
    title=st.sampled_from(
        ["", "My study, day 2", "# rate: see notes; 3", "%a\n%b", "Subject{0}12{0}{0}{0}{0}", "Größe µV"]
    ),
    units=st.booleans(),
    spelling=st.sampled_from([str, str.upper, str.lower, "RAW_{}".format, "EEG {}-REF".format, " {} (uV)".format]),
    extras=st.lists(st.tuples(st.integers(1, N), st.sampled_from(["", "{0}{0}{0}{0}{0}", "# paused"])), max_size=3),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
    index=st.booleans(),
)
def test_any_mixture_of_habits(tmp_path_factory, style, title, units, spelling, extras, newline, encoding, index):
    table = as_table(RAW).rename(columns={name: spelling(name) for name in RAW.ch_names})
    lines = table.to_csv(sep=style[0], decimal=style[1], index=index).splitlines()
    for place, line in extras:
        lines.insert(place, line.format(style[0]))
    if units:
        lines.insert(1, style[0].join([""] * index + ["s", "uV", "uV", "uV", "uV", ""]))
    path = tmp_path_factory.mktemp("text") / "run.CSV"
    path.write_text("\n".join([title.format(style[0]), *lines]), encoding, newline=newline)
    assert_clean(path)


@pytest.mark.parametrize(
    "clock",
    [
        1.7e9 + np.arange(N) / 100,
        1.7e12 + 10 * np.arange(N),
        1.7e9 + (np.arange(N) // 4 * 4) / 100,  # in bursts, as over Bluetooth
        pd.date_range("2024-05-01 23:59:55", periods=N, freq="10ms"),
    ],
)
def test_the_rate_comes_from_any_kind_of_clock(clock, tmp_path):
    as_table(RAW).assign(time=clock).to_csv(tmp_path / "a.csv", index=False)
    assert_clean(tmp_path / "a.csv")


def test_a_row_counter_is_no_clock(tmp_path, capsys):
    as_table(RAW).assign(time=np.arange(N)).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(me.MotoreegError, match="a.csv gives no sampling rate.*sfreq=256"):
        me.read(tmp_path / "a.csv")
    assert_clean(tmp_path / "a.csv", sfreq=100)
    assert me.read(tmp_path / "a.csv", sfreq=100, resample=80).meta.onset.tolist() == [2, 8]
    assert "taken to be 100 Hz" in capsys.readouterr().out


def test_other_columns_are_never_eeg_with_or_without_names(tmp_path):
    table, noise = as_table(RAW), np.random.default_rng(0).normal(size=N)
    table["marker"] = table.marker.map({"": 0, "T1": 1, "T2": 2})
    table = table.assign(counter=np.arange(N) % 256, AccX=0.5 * noise)
    table.to_csv(tmp_path / "bare.csv", index=False, header=False)
    assert_clean(tmp_path / "bare.csv", [f"column {k}" for k in range(2, 6)], {1: "left", 2: "right"})
    table.assign(Gyro_Y=9 * noise, Delta_TP9=9 * noise, mystery=9 * noise).to_csv(tmp_path / "named.csv")
    assert_clean(tmp_path / "named.csv", events={1: "left", 2: "right"})
    assert me.read(tmp_path / "named.csv", channels=["mystery", "tp9"]).channels == ["mystery", "TP9"]


def test_a_marker_on_a_row_of_its_own_goes_with_the_next_sample(tmp_path):
    table = as_table(RAW)
    own_rows = table.loc[table.marker != "", ["time", "marker"]]
    pd.concat([own_rows, table.assign(marker="")])[table.columns].sort_index(kind="stable").to_csv(
        tmp_path / "a.csv", index=False
    )
    assert_clean(tmp_path / "a.csv")


def test_emotivs_columns_are_told_apart(tmp_path):
    table = as_table(RAW).rename(columns=lambda name: f"EEG.{name}" if name in RAW.ch_names else name)
    code = table.pop("marker").map({"T1": 2, "T2": 1})
    others = {"EEG.RawCq": table["EEG.AF7"][::-1].to_numpy(), "MarkerIndex": 3 - code, "MarkerType": code * 0 + 1}
    table.assign(**others, MarkerValueInt=code).to_csv(tmp_path / "a.csv", index=False)
    assert_clean(tmp_path / "a.csv", events={2: "left", 1: "right"})


@pytest.mark.parametrize("column", ["marker", "trial_type", "y"])
def test_zero_among_blanks_is_a_marker(column, tmp_path):
    table = as_table(RAW)
    table.assign(**{column: table.pop("marker").map({"T1": 0, "T2": 1})}).to_csv(tmp_path / "a.csv", index=False)
    assert_clean(tmp_path / "a.csv", events={0: "left", 1: "right"})


def test_epochs_stacked_in_one_table_stay_separate_trials(tmp_path):
    trials = me.read(make_raw(texts=["T1", "T1", "T2"]), EVENTS, None, (-1, 4))
    trials.to_epochs().to_data_frame().to_csv(tmp_path / "a.csv", index=False)
    again = me.read(tmp_path / "a.csv", band=None)
    assert again.labels.tolist() == trials.labels.tolist()
    np.testing.assert_allclose(again.x, trials.crop(0, 4).x, atol=1e-3)


def test_a_row_a_second_is_not_taken_for_a_thousand(tmp_path):
    as_table(RAW).assign(time=pd.date_range("2024", periods=N, freq="1010ms")).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(me.MotoreegError, match="1 row.s. a second"):
        me.read(tmp_path / "a.csv", sfreq=256)


def test_a_label_held_in_every_row_may_be_zero(tmp_path):
    as_table(RAW).assign(sampling_rate=1, marker=np.select([RAW.times < 2, RAW.times < 8], [9, 0], 1)).to_csv(
        tmp_path / "a.csv"
    )
    assert_clean(tmp_path / "a.csv", events={0: "left", 1: "right"})


@pytest.mark.parametrize("fault", ["time", "counter", "NaN", "#VALUE!", ""])
def test_lost_samples_cost_only_the_trial_that_holds_them(fault, tmp_path, capsys):
    table = as_table(RAW).astype({"AF7": object})
    if fault == "counter":
        table = table.assign(time=np.arange(N) % 256).rename(columns={"time": "sample"})
    if fault in ("time", "counter"):
        table = table.drop(range(300, 305))
    else:
        table.loc[300, "AF7"] = fault
    table.to_csv(tmp_path / "a.csv", index=False)
    trials = me.read(tmp_path / "a.csv", EVENTS, band=None, sfreq=100)
    np.testing.assert_allclose(trials.x, CLEAN.x[1:], atol=1e-3)
    assert "first at 3.0 s" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace(".", ",").encode(), "both as separator and as decimal mark"),
        (lambda text: text.encode("utf-16"), "not UTF-8"),
        (lambda text: (text + "1," * 20 + "\n").encode(), "uneven rows"),
        (lambda text: text[:30].encode(), "no table of samples"),
        (lambda text: b"", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(spoil, cause, tmp_path):
    (tmp_path / "a.csv").write_bytes(spoil(as_table(RAW).to_csv(index=False)))
    with pytest.raises(me.MotoreegError, match=f"a.csv .*{cause}"):
        me.read(tmp_path / "a.csv", EVENTS)
