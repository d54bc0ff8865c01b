"""A learner's visit, in JupyterLab and a real Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from itertools import cycle

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from motoreeg.data.electrodes import PHYSIONET_CAP

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="no chromium or google-chrome on PATH")
expect.set_options(timeout=120_000)


@pytest.fixture
def lab(tmp_path):
    """A page at the address that `motoreeg lab` opens, with the lessons copied to tmp_path/course."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # JupyterLab normally draws only the cells in view, and a test could not find the others.
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"windowingMode": "none"}))
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path / "config"), "JUPYTER_DATA_DIR": str(tmp_path / "data")}
    options = f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token=test".split()
    server = subprocess.Popen([sys.executable, "-m", "motoreeg", "lab", tmp_path / "course", *options], env=env)
    try:
        wait_until(lambda: listening(port))
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=BROWSER, args=["--enable-unsafe-swiftshader"]).new_page()
            page.set_default_timeout(120_000)
            page.goto(f"http://127.0.0.1:{port}/?token=test")
            yield page
    finally:
        server.terminate()
        server.wait(30)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def menu(page, name, item):
    page.get_by_role("menuitem", name=name, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def open_notebook(page, name):
    expect(page.get_by_role("heading", name="Can a computer tell")).to_be_visible()
    page.locator(".jp-DirListing-item", has_text=name).dblclick()
    expect(page).to_have_title(re.compile(name[:8]))
    expect(page.locator(".jp-StatusBar-Widget")).to_contain_text("Idle")
    return page.get_by_role("tabpanel", name=name)


def test_a_lesson_runs_and_answers_to_the_mouse(lab, tmp_path):
    lesson = open_notebook(lab, "01_raw_eeg")
    menu(lab, "Edit", "Clear Outputs of All Cells")
    expect(lesson.locator(".jp-OutputArea-output")).to_have_count(0)
    menu(lab, "Run", "Run All Cells")

    wrong = lesson.locator("details", has_text="No.").last  # the quiz is the last cell to run
    expect(wrong).to_be_visible()
    expect(wrong.locator("div")).to_be_hidden()
    wrong.locator("summary").click()
    expect(wrong.locator("div")).to_be_visible()

    assert min(track.bounding_box()["width"] for track in lesson.locator(".noUi-base").all()) > 120
    cell = lesson.locator(".jp-CodeCell", has=lab.locator(".noUi-handle")).first
    picture = cell.locator(".jp-RenderedImage img")
    before = picture.get_attribute("src")
    cell.locator(".noUi-handle").first.scroll_into_view_if_needed()
    track = cell.locator(".noUi-base").first
    cell.locator(".noUi-handle").first.drag_to(
        track, target_position={"x": 0.8 * track.bounding_box()["width"], "y": 2}
    )
    expect(picture).not_to_have_attribute("src", before)

    plot = lesson.locator(".js-plotly-plot")
    plot.scroll_into_view_if_needed()
    expect(plot.locator(".gl-container canvas").first).to_be_visible()
    box, down_the_midline = plot.bounding_box(), cycle(range(-60, 60, 4))

    def hovering_names_an_electrode():
        named = set(plot.locator(".hovertext").all_text_contents()) & set(PHYSIONET_CAP)
        plot.hover(position={"x": box["width"] / 2, "y": box["height"] / 2 + next(down_the_midline)})
        return named

    wait_until(hovering_names_an_electrode)

    path = tmp_path / "course/01_raw_eeg.ipynb"
    shipped = path.read_bytes()
    lab.keyboard.press("ControlOrMeta+s")
    wait_until(lambda: path.read_bytes() != shipped and path.read_bytes().endswith(b"}\n"))
    assert b"jupyter.widget" not in path.read_bytes() and b"image/png" in path.read_bytes()


def test_interrupting_training_leaves_the_kernel_usable(lab, tmp_path):
    cells = [
        "import motoreeg as me\ntrials = me.load(subjects=1)\n"
        "with me.course.LiveCurves(True) as curves:\n"
        "    me.Decoder('msc-t3am', epochs=100_000).fit(trials, callback=curves)",
        "print('members:', len(me.Decoder(epochs=1).fit(trials).members_))",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells], metadata=kernel)
    nbformat.write(notebook, tmp_path / "course/endless_fit.ipynb")
    lab.reload()
    panel = open_notebook(lab, "endless_fit")
    menu(lab, "Run", "Run Selected Cell")
    expect(panel.locator(".jp-RenderedImage img")).to_be_visible()
    menu(lab, "Kernel", "Interrupt Kernel")
    expect(panel).to_contain_text("KeyboardInterrupt")
    menu(lab, "Run", "Run Selected Cell")
    expect(panel).to_contain_text("members: 3")
