"""An installed plugin, which ParaView's programs load as they start; and a client with a server."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from scenes import GRAVITY
from window import Clicks

PLUGIN = Path(os.environ["PARTICLEMECHANICS_PLUGIN"])
PACKAGING = PLUGIN.parents[2] / "CPackConfig.cmake"
UNTOLD = {k: v for k, v in os.environ.items() if k != "PARTICLEMECHANICS_PLUGIN"}
CLIENT = """
import sys
from paraview import simple
simple.Connect("127.0.0.1", int(sys.argv[1]))
for plugin in sys.argv[2:]:
    simple.LoadPlugin(plugin, remote=False, ns=vars(simple))
    simple.LoadPlugin(plugin, remote=True, ns=vars(simple))
import particlemechanics as pm
body = simple.ParticleBody(Input=simple.Box())
load = simple.ParticleLoad(Input=body, Type="Acceleration", Acceleration=[0, -1, 0])
solver = simple.MPMSolver(Input=[load], CellSize=0.25, EndTime=0.1, FrameInterval=0.05)
pm.run(solver, progress=False)
simple.Show(solver)
simple.Show(simple.OutputPort(load, 1))
simple.Render()
solver.UpdatePropertyInformation()
print(solver.NumberOfParticles, pm.arrays(solver)["Velocity"][0, 1], pm.history(solver)["Mass"][2])
body.Material.Density = -1
try:
    pm.run(solver, progress=False)
except pm.FilterError as error:
    print(error)
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The conda environment; or the Debian package, unpacked beside copies of the programs."""
    if not PACKAGING.exists():
        return Path(shutil.which("pvpython")).parents[1]
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["cpack", "--config", PACKAGING, "-B", folder], check=True)
    (package,) = folder.glob("*.deb")
    subprocess.run(["dpkg-deb", "-x", package, folder / "root"], check=True)
    for program in ("paraview", "pvpython", "pvserver"):
        shutil.copy(shutil.which(program), folder / "root/usr/bin")
    return folder / "root/usr"


@pytest.mark.skipif(not PACKAGING.exists(), reason="This ParaView is not Debian's.")
def test_the_debian_package_keeps_to_debians_policy(prefix):
    (package,) = prefix.parents[1].glob("*.deb")
    assert "python3-paraview" in subprocess.check_output(["dpkg-deb", "-f", package], text=True)
    assert not any(entry.is_dir() for entry in (prefix / "bin").iterdir())
    documents = prefix / "share/doc/paraview-particlemechanics"
    assert "License: BSD-3-clause\n Redistribution" in (documents / "copyright").read_text()
    assert (documents / "changelog.gz").exists()


def test_an_example_runs_from_what_is_installed_alone(prefix, tmp_path):
    installed = prefix / "lib/ParticleMechanics"
    libraries = subprocess.check_output(["ldd", installed / PLUGIN.name], text=True)
    assert f"{installed}/" in libraries
    assert str(PLUGIN.parent) not in libraries
    example = prefix / "share/ParticleMechanics/Examples/stiffness_sweep.py"
    command = [prefix / "bin/pvpython", "--dr", example, tmp_path]
    done = subprocess.run(command, env=UNTOLD, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.split()[-2] == str(prefix / "bin/paraview")
    assert (tmp_path / "stiffness_sweep.png").exists()


def test_the_window_starts_with_the_filters_in_its_menu(prefix, tmp_path):
    clicks = Clicks()
    clicks.add("menuSources", "Alphabetical", "CubeSource")
    clicks.apply()
    clicks.add_filter("MPMSolver")
    clicks.type("CellSize", 0.25)
    clicks.apply()
    clicks.python("import particlemechanics as pm")
    clicks.python("pm.history(GetActiveSource(), 0)['Mass'].tofile('mass', ' ')")
    clicks.run(tmp_path, installed_in=prefix)
    assert float((tmp_path / "mass").read_text()) == pytest.approx(1000)


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_client_runs_a_solver_on_a_server(is_installed, prefix, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    (tmp_path / "client.py").write_text(CLIENT)
    place, plugins = (f"{prefix}/bin/", []) if is_installed else ("", [PLUGIN])
    command = [f"{place}pvserver", "--dr", "--hostname=127.0.0.1", f"--server-port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Accepting" in line for line in server.stdout)
            client = [f"{place}pvpython", "--dr", tmp_path / "client.py", port, *plugins]
            numbers, error = subprocess.check_output(client, text=True, timeout=120).splitlines()
        finally:
            server.kill()
    expected = [512, -0.1 * (GRAVITY + 1), 1000]
    assert [float(word) for word in numbers.split()] == pytest.approx(expected, rel=1e-4)
    assert "Density is -1" in error
