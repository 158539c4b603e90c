"""`explore` in a real JupyterLab, worked with the mouse."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

EXPLORE = """%matplotlib widget
import json, chaos_nb as ch
explorer = ch.explore(ch.systems.neuron, {"a": (0, 1.2), "k": (0, 1)})"""
REPORT = """shares = (explorer.landscape.transData - explorer.figure.transFigure).transform
places = shares([(0.9, 0.2), (1.19, 0.8), (1.12, 0.5)]).tolist()
a, title = explorer.result.a.values[[0, -1]].tolist(), explorer.orbit.get_title()
print(json.dumps({"places": places, "a": a, "title": title, "asked": len(In)}))"""


@pytest.fixture
def lab(tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [new_code_cell(EXPLORE), new_code_cell(REPORT)]
    nbformat.write(new_notebook(cells=cells, metadata=kernel), tmp_path / "explore.ipynb")
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    env = (
        os.environ
        | dict.fromkeys(folders, str(tmp_path / "own"))
        | {"JUPYTER_TOKEN": secrets.token_hex()}
    )
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            while not (
                started := [p for p in tmp_path.glob("own/jpserver-*.json") if p.stat().st_size]
            ):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            address = json.loads(started[0].read_text())["url"]
            yield f"{address}lab/tree/explore.ipynb?token={env['JUPYTER_TOKEN']}"
        finally:
            server.terminate()


def test_zooming_and_clicking(page, lab):
    def run(cell):
        page.locator(".jp-Notebook .jp-Cell .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")

    def report_once(holds):
        output = page.locator(".jp-Notebook .jp-Cell").nth(1).locator(".jp-OutputArea-output")
        for _ in range(30):
            asked.append(len(asked) + 3)
            run(1)
            expect(output).to_contain_text(f'"asked": {asked[-1]}}}', timeout=30_000)
            if holds(found := json.loads(output.inner_text())):
                return found
            page.wait_for_timeout(200)
        pytest.fail(f"The explorer stays at {found}")

    def move_to(place):
        box = canvas.bounding_box()
        page.mouse.move(
            box["x"] + place[0] * box["width"], box["y"] + (1 - place[1]) * box["height"], steps=5
        )
        page.wait_for_timeout(300)  # ipympl sends the last move late, and that would end a drag

    page.set_viewport_size({"width": 1500, "height": 1000})
    page.goto(lab)
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
    run(0)
    canvas, asked = page.locator(".jupyter-matplotlib-canvas-div canvas").last, []
    expect(canvas).to_be_visible(timeout=60_000)
    low, high, _ = report_once(lambda found: found["a"][0] < 0.01)["places"]

    canvas.hover()
    (zoom := page.locator("button[title^='Zoom']")).click()
    move_to(low)
    page.mouse.down()
    move_to(high)
    page.mouse.up()
    zoomed = report_once(lambda found: found["a"][0] > 0.01)
    assert zoomed["a"] == pytest.approx([0.9, 1.19], abs=0.01)

    canvas.hover()
    zoom.click()
    move_to(zoomed["places"][2])
    page.mouse.down()
    page.mouse.up()
    title = report_once(lambda found: "exponent" in found["title"])["title"]
    assert title.startswith("a = 1.1") and 0.25 < float(title.split()[-1]) < 0.45
