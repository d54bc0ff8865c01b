import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import motoreeg as me
from motoreeg.training import checkpoint
from motoreeg.training.shipped import SHIPPED


@pytest.fixture
def saved(toy, tmp_path):
    me.Decoder("csp-lda").fit(toy).save(tmp_path / "mine.safetensors")
    return tmp_path / "mine.safetensors"


@pytest.mark.parametrize("model", [None, *me.models.MODELS])
def test_a_loaded_decoder_gives_the_same_table(toy, tmp_path, model):
    decoder = (
        me.Decoder(model, epochs=2, seed=np.int64(3)).fit(toy[toy.meta.subject < 4]).adapt(toy[toy.meta.subject == 4])
    )
    decoder.save(tmp_path / "new folder" / "d.safetensors")
    loaded = me.Decoder.load(tmp_path / "new folder" / "d.safetensors")
    assert me.analysis.prediction_table(loaded, toy).equals(me.analysis.prediction_table(decoder, toy))
    assert loaded.trained_on(toy).tolist() == (toy.meta.subject < 4).tolist()


def test_settings_changed_after_fitting_do_not_spoil_the_file(toy, tmp_path):
    decoder = me.Decoder("eegnet", epochs=1, options={"n_kernels": 4}).fit(toy)
    decoder.set_params(model="tangent", options=None).save(tmp_path / "d")
    loaded = me.Decoder.load(tmp_path / "d")
    assert loaded.name == "eegnet"
    np.testing.assert_array_equal(loaded.predict_proba(toy), decoder.predict_proba(toy))


def test_labels_of_arrays_keep_their_type(toy, tmp_path):
    me.Decoder("csp-lda").fit(toy.x[:36], 10 + toy.y[:36]).save(tmp_path / "d")
    assert me.Decoder.load(tmp_path / "d").predict(toy.x[:2]).tolist() == [10, 11]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b"left", b"loft"),
    ],
)
def test_a_damaged_file_is_refused_by_name(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(me.MotoreegError, match="mine.safetensors is damaged"):
        me.Decoder.load(saved)


def test_foreign_and_later_files_are_refused(toy, saved, monkeypatch):
    save_file({"weight": torch.zeros(2)}, saved)
    with pytest.raises(me.MotoreegError, match="not a motoreeg checkpoint"):
        me.Decoder.load(saved)
    with monkeypatch.context() as later:
        later.setattr(checkpoint, "FORMAT", checkpoint.FORMAT + 1)
        me.Decoder("csp-lda").fit(toy).save(saved)
    with pytest.raises(me.MotoreegError, match="Upgrade"):
        me.Decoder.load(saved)


def test_an_interrupted_save_leaves_the_old_file_whole(toy, saved, monkeypatch):
    before = saved.read_bytes()

    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[:100])
        raise KeyboardInterrupt

    monkeypatch.setattr("pathlib.Path.write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        me.Decoder("tangent").fit(toy).save(saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("simulated", [False, True])
def test_shipped_decoders_never_met_subjects_1_to_4(name, simulated):
    decoder = me.pretrained(name, simulated)
    source = "simulator" if simulated else "physionet"
    people = range(5, 9 if "six-class" in name else 19)
    assert set(decoder.runs_) == {f"{source} subject {number}" for number in people}
    assert set(decoder.matrices_) == (set(decoder.runs_) if decoder.align else {"everyone"})
    assert decoder.layout_.window == ((1, 4) if "rhythm" in name else (0, 4))
