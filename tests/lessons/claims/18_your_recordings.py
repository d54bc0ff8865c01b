from itertools import groupby

import numpy as np


def claims(lesson):
    me, trials, notes = lesson.me, lesson.trials, "\n".join(lesson.study.notes)
    assert trials.simulated and len(trials) == 59 and trials.meta.run.nunique() == 4
    assert "Pz" not in trials.channels and "Fp1" in trials.channels
    assert all(word in notes for word in ("notes.txt", "ECG", "C3 (railed)", "duplicate"))

    def filtered(value):
        return me.signal.band_pass(np.where(lesson.broken, value, lesson.intact), lesson.rate, (8, 30))

    truth, times = me.signal.band_pass(lesson.intact, lesson.rate, (8, 30)), lesson.times
    assert np.abs(filtered(3000)[~lesson.broken]).max() > 10 * truth.std(), "a rail rings outside itself"
    assert filtered(0)[np.abs(times - 2) < 0.25].std() < 0.1 * truth.std(), "zeros pass for a fade"
    assert np.isnan(filtered(np.nan)).sum() > 2 * lesson.broken.sum(), "NaN spreads"

    leaky, honest = lesson.leak.values()
    assert min(leaky.values()) > 0.9 and honest["shuffled"] < 0.68, "random windows decode labels that mean nothing"

    scores = {name: me.score(table) for name, table in lesson.tables.items()}
    above = {name for name, score in scores.items() if score.low > score.chance}
    assert above == {"as recorded", "motor electrodes", "after the first second", "0.5–4 Hz, with EEGNet"}
    assert max(scores, key=lambda name: scores[name].accuracy) == "0.5–4 Hz, with EEGNet", "the eyes score best"

    scratch, adapted, tuned = map(me.score, lesson.borrowing.values())
    assert adapted.low > adapted.chance and adapted.low < tuned.accuracy < adapted.high
    assert adapted.accuracy < scratch.accuracy

    full, motor, headband = (lesson.by_cap[cap] for cap in ("64", "9, motor", "4, headband"))
    assert headband["0–4 s"].accuracy > 0.68 and headband["1–4 s"].accuracy < 0.6, "the headband reads the cue"
    assert motor["1–4 s"].accuracy > max(full["1–4 s"].accuracy - 0.06, headband["1–4 s"].accuracy + 0.03)

    assert np.allclose(lesson.mine.predict_proba(lesson.tomorrow), lesson.decoder.predict_proba(lesson.tomorrow))
    assert not lesson.mine.trained_on(lesson.tomorrow).any()


def spans(mask, shortest):
    found, start = [], 0
    for value, run in groupby(mask):
        stop = start + len(list(run))
        if value and stop - start >= shortest:
            found.append((start, stop))
        start = stop
    return found


def may_train(onsets, held_out, length):
    return np.array([all(max(a, b) - (min(a, b) + length) >= 1 for b in onsets[held_out]) for a in onsets])


def my_decoder(train_x, train_y, test_x):
    centres = np.array([train_x[train_y == label].std(axis=-1).mean(axis=0) for label in (0, 1)])
    return np.linalg.norm(test_x.std(axis=-1)[:, None] - centres, axis=-1).argmin(axis=1)


OTHER_ANSWERS = {"spans": spans, "may_train": may_train, "my_decoder": my_decoder}
