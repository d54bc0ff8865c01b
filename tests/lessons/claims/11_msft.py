import torch
import torch.nn.functional as F


def claims(lesson):
    seen = {key: (len(rows), len(columns)) for key, (rows, columns) in lesson.fields.items()}
    assert [seen["paper", branch] for branch in range(4)] == [(11, 15), (15, 25), (19, 31), (7, 7)]
    assert tuple(seen["laptop", branch] for branch in range(4)) == lesson.msft.PRESETS["laptop"].kernels
    assert lesson.sizes["paper"]["tokens"] == "5 × 256" and lesson.sizes["laptop"]["tokens"] == "21 × 16"
    for name, default in lesson.DEFAULTS.items():
        assert lesson.AUGMENTATIONS[name].__defaults__ == (default,)

    toy = lesson.toy
    assert toy["everything"] > 80 and lesson.linear_accuracy > 80
    assert 38 < toy["no frequency position"] < 57 and 38 < toy["no time position"] < 57, "half of the answer"
    assert toy["no positions"] < 32 and toy["no encoder"] < 32
    assert torch.allclose(lesson.short_way, lesson.long_way, atol=1e-4) and lesson.from_softmax > 0.05

    by_second = lesson.drops.sum(axis=0)
    if lesson.trials.simulated:
        assert by_second[1:].sum() > 2 * by_second[0] and lesson.drops[:2].sum() > lesson.drops[2:].sum()
    else:
        assert by_second[0] > 2 * by_second[1:].sum() and lesson.drops[:3, 0].min() > 1, "it reads the first second"

    def folds(table):
        assert len(table) == 18 and table.notna().all(axis=None)
        return table.groupby((table.index - 1) % 4).mean()

    gaps, steps = lesson.gaps, folds(lesson.steps)
    assert not lesson.build_up.simulated.any() and not lesson.both.simulated.any()
    assert lesson.build_up.seed.nunique() == lesson.msft_rows.seed.nunique() == 1, "the text says one seed"
    for ours in ("+ multi-scale", "+ MMD"):
        assert gaps[ours, "EEGNet"].mean < -5 and gaps[ours, "EEGNet"].mean + gaps[ours, "EEGNet"].margin < 2
        assert 0 < gaps[ours, "CNN"].mean < gaps[ours, "CNN"].margin, "the gain over the CNN is undecided"
    assert 3 < gaps["+ multi-scale", "CNN"].mean < 5 and (steps["+ multi-scale"] - steps.CNN).min() < -5
    assert gaps["+ MMD", "CNN"].mean < gaps["+ multi-scale", "CNN"].mean
    assert steps.min(axis=None) > 56, "no fold is stuck at chance"

    standard, rhythm = lesson.tracks["standard"], folds(lesson.tracks["rhythm"])
    assert -5 < gaps["standard"].mean < 0 and standard.MSFT.std() > standard.EEGNet.std() - 1
    assert rhythm.MSFT.max() < 56 and rhythm.EEGNet.min() > 60, "without the first second only EEGNet learns"


def multi_scale(self, x):
    return self.fuse(self.activation(torch.hstack([branch(x) for branch in self.branches])))


def cut_patches(x, patch):
    x = F.pad(x, (0, -x.shape[3] % patch[1], 0, -x.shape[2] % patch[0]))
    return F.unfold(x, patch, stride=patch).mT.unflatten(1, (x.shape[2] // patch[0], -1))


def mask_band(images, share):
    height = round(share * images.shape[2])
    masked = images.clone()
    for one, first in zip(masked, torch.randint(images.shape[2] - height + 1, (len(images),)), strict=True):
        one[:, first : first + height] = 0
    return masked


OTHER_ANSWERS = {"multi_scale": multi_scale, "cut_patches": cut_patches, "mask_band": mask_band}
