import numpy as np
from scipy import stats


def claims(lesson):
    assert np.ptp(lesson.last) > 1, "the seed alone opens a gap"
    assert np.mean(lesson.best - lesson.last) > 1, "the best test epoch adds points"
    assert not lesson.table.simulated.any() and lesson.grid.shape[1] == 18 and lesson.grid.notna().all(axis=None)
    assert lesson.grid.mean().std() > lesson.grid.mean(axis=1).std(), "people differ more than models"
    found = {n: {name: np.mean(p < 0.05) for name, p in kinds.items()} for n, kinds in lesson.smallest.items()}
    assert found[6]["as they come"] < 0.5 < found[11]["as they come"]
    assert max(shares["with Holm"] for shares in found.values()) < 0.07

    standard, rhythm = (lesson.scores[track].mean() for track in ("standard", "rhythm"))
    pipelines, leaders = list(lesson.me.models.PIPELINES), standard.nlargest(6)
    assert set(lesson.ranking) == {"default", *lesson.me.models.MODELS} and len(lesson.ranking) == 14
    assert np.ptp(leaders) < 4 and leaders.min() > standard[pipelines].max() + 8
    assert (standard.idxmin(), rhythm.idxmax()) == ("deep", "csp-mu")
    assert [round(one["msc-t3am"] - one["conformer"]) for one in (standard, rhythm)] == [7, 0]
    assert lesson.scores["rhythm"].loc[13:, "csp-mu"].mean() < lesson.scores["rhythm"].loc[13:, "csp-lda"].mean()
    gaps, late = (lesson.against[track].set_index("model") for track in ("standard", "rhythm"))
    shown, shown_late = (rows.difference[rows.p_holm < 0.05] for rows in (gaps, late))
    assert set(shown.index) == {*pipelines, "deep", "lstm", "conformer"} and shown.max() < -9
    assert gaps.p["msc-t3am"] < 0.05 and (shown_late < 0).all() and not shown_late.index.str.contains("csp").any()
    assert 3 < lesson.usual < 4, "the spread that the text names"

    verdicts = lesson.verdicts
    assert verdicts.verdict.value_counts().to_dict() == {"undecided": 4, "not this large here": 3}
    assert (verdicts.measured > verdicts.margin).tolist() == [True, False, False, False, True, False, False]
    assert 0.85 < lesson.spreads[0] / lesson.spreads[1] < 1.15


def sign_flip_test(change):
    sums = np.zeros(1)
    for one in change:
        sums = np.concatenate([sums + one, sums - one])
    return np.count_nonzero(np.abs(sums) >= abs(sum(change))) / len(sums)


def signed_ranks(change):
    kept = [one for one in change if one]
    return np.copysign(stats.rankdata(np.square(kept)), kept)


def holm(p):
    scaled = [value * sum(other >= value for other in p) for value in p]
    return np.array([min(1, max(s for s, other in zip(scaled, p, strict=True) if other <= value)) for value in p])


OTHER_ANSWERS = {"sign_flip_test": sign_flip_test, "signed_ranks": signed_ranks, "holm": holm}
