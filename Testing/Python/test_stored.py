"""What ParaView 5.11 saved opens in every version."""

import lzma
import pickle
import shutil
import subprocess

import numpy as np
from checkpoint_files import copy_of_start
from paraview import simple
from scenes import ROOT, arrays, assert_same
from state_scene import pipeline


def test_a_state_file_gives_what_its_script_gives(tmp_path):
    state = tmp_path / "state.pvsm"
    state.write_bytes(lzma.decompress((ROOT / "Data/state_5.11.pvsm.xz").read_bytes()))
    simple.LoadState(str(state))
    for name, scripted in pipeline().items():
        assert_same(arrays(simple.FindSource(name), 0.01), arrays(scripted, 0.01))
    view, chart = (simple.GetViews(kind)[-1] for kind in ("RenderView", "XYChartView"))
    spheres = simple.GetDisplayProperties(simple.FindSource("Lattice"), view)
    assert (spheres.Representation, spheres.SetScaleArray[1]) == ("Point Gaussian", "Radius")
    line = simple.GetDisplayProperties(simple.FindSource("Curve"), chart)
    assert line.XArrayName == "Distance"
    assert "Deflection" in line.SeriesVisibility
    for shown in (view, chart):
        simple.Render(shown)
        simple.Delete(shown)


def one_frame_further(folder):
    subprocess.run(["pvpython", "--dr", "rank_scenes.py", folder, "1", "resumed"], check=True)
    return pickle.loads((folder / "1.pickle").read_bytes())["resumed"]


def test_the_checkpoints_of_three_ranks_open_on_one(tmp_path):
    """They come from another build, so rounding may differ."""
    shutil.unpack_archive(ROOT / "Data/checkpoints_2.tar.xz", tmp_path / "stored")
    for name in ("drops", "snow"):
        copy_of_start(tmp_path / "stored" / name, tmp_path / name)
    found = one_frame_further(tmp_path / "stored")
    one_frame_further(tmp_path)
    expected = one_frame_further(tmp_path)
    assert (found["Said"], found["Time"]) == ("", expected["Time"])
    for name in ("Drops", "Snow"):
        for array in ("Displacement", "Velocity", "Stress"):
            misfit = np.abs(found[name][array] - expected[name][array]).max()
            assert misfit < 0.01 * np.abs(expected[name][array]).max()
