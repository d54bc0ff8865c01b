"""The course away from this checkout: from a wheel, from git, and as Binder builds it. Nothing is downloaded."""

import os
import subprocess
import sys

import pytest
from check_install import check
from trial_ground import OFFLINE, activated, copy_checkout, lay_over, serving

import motoreeg as me
from motoreeg.data import physionet
from motoreeg.files import ROOT
from motoreeg.lab import copy_lessons

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="git lists the files to install")
as_on_binder = pytest.mark.skipif(sys.platform != "linux", reason="Binder runs Linux")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_lab_copies_and_opens_the_lessons_and_keeps_edits(route, tmp_path):
    check(route, tmp_path)


def test_lab_refuses_a_file_for_its_folder(tmp_path):
    (tmp_path / "mine.ipynb").write_text("mine")
    with pytest.raises(me.MotoreegError, match="is a file"):
        copy_lessons(tmp_path / "mine.ipynb")


@as_on_binder
def test_repo2docker_builds_the_root_environment_and_runs_our_scripts(tmp_path):
    command = [sys.executable, "-m", "repo2docker", "--no-build", "--user-id=1000", "--user-name=learner"]
    dockerfile = subprocess.check_output([*command, copy_checkout(tmp_path)], text=True)
    for step in (
        "py-2d3-2e14",
        '--file "binder/environment.yml"',
        "RUN ./binder/postBuild",
        'ENTRYPOINT="${REPO_DIR}/binder/start"',
    ):
        assert step in dockerfile
    assert (ROOT / "binder/environment.yml").resolve() == ROOT / "environment.yml"
    started = subprocess.check_output([ROOT / "binder/start", "printenv", "OMP_NUM_THREADS"], env={"PATH": os.defpath})
    assert started == b"1\n"


@as_on_binder
@pytest.mark.parametrize("broken", [set(), {"S001R05.edf"}], ids=["server works", "server fails halfway"])
def test_post_build_leaves_all_the_recordings_or_none(broken, real, tmp_path, monkeypatch):
    real([1], runs=[1, 2])
    course, python = copy_checkout(tmp_path / "course"), lay_over(sys.executable, tmp_path / "environment")
    with serving(physionet.folder()) as mirror:
        mirror.broken = broken
        monkeypatch.setenv("MNE_DATASETS_EEGBCI_PATH", str(tmp_path / "mne_data"))
        env = activated(python.parents[1], **OFFLINE, MOTOREEG_MIRROR=mirror.url)
        said = subprocess.check_output(["./binder/postBuild"], cwd=course, env=env, text=True)
    assert mirror.sent > 0 and ("simulated EEG" if broken else "All is well") in said
    everything = dict.fromkeys([2, 3, 4], set(range(3, 15))) | {1: set(range(1, 15))}
    assert physionet.runs_at_hand() == ({} if broken else everything)
