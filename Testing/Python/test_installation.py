"""The Debian package, unpacked away from the build tree; and a client with a server."""

import os
import socket
import subprocess
from pathlib import Path

import pytest
from scenes import GRAVITY

BUILD = Path(os.environ["PARTICLEMECHANICS_PLUGIN"]).parents[2]
CLIENT = """
import sys
from paraview import simple
simple.Connect("127.0.0.1", int(sys.argv[1]))
simple.LoadPlugin(sys.argv[2], remote=False, ns=vars(simple))
simple.LoadPlugin(sys.argv[2], remote=True, ns=vars(simple))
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
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True)
    (package,) = folder.glob("*.deb")
    assert "python3-paraview" in subprocess.check_output(["dpkg-deb", "-f", package], text=True)
    subprocess.run(["dpkg-deb", "-x", package, folder / "root"], check=True)
    return folder / "root/usr"


def test_an_example_runs_from_the_package_alone(prefix, tmp_path):
    libraries = subprocess.check_output(
        ["ldd", prefix / "lib/ParticleMechanics/ParticleMechanics.so"], text=True
    )
    assert f"{prefix}/lib/ParticleMechanics/" in libraries
    assert str(BUILD) not in libraries
    # Installed in /usr, this is the folder that ParaView searches by itself.
    environment = os.environ | {"PV_PLUGIN_PATH": str(prefix / "bin/plugins")}
    del environment["PARTICLEMECHANICS_PLUGIN"]
    example = prefix / "share/ParticleMechanics/Examples/stiffness_sweep.py"
    subprocess.run(["pvpython", "--dr", example, tmp_path], env=environment, check=True)
    assert (tmp_path / "stiffness_sweep.png").exists()


def test_a_client_runs_a_solver_on_a_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    (tmp_path / "client.py").write_text(CLIENT)
    command = ["pvserver", "--dr", "--hostname=127.0.0.1", f"--server-port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Accepting" in line for line in server.stdout)
            client = [
                "pvpython",
                "--dr",
                tmp_path / "client.py",
                port,
                os.environ["PARTICLEMECHANICS_PLUGIN"],
            ]
            numbers, error = subprocess.check_output(client, text=True, timeout=120).splitlines()
        finally:
            server.kill()
    expected = [512, -0.1 * (GRAVITY + 1), 1000]
    assert [float(word) for word in numbers.split()] == pytest.approx(expected, rel=1e-4)
    assert "Density is -1" in error
