import os

import pytest
from paraview import simple
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

simple.LoadPlugin(os.environ["PARTICLEMECHANICS_PLUGIN"], ns=vars(simple))


def pytest_configure(config):
    config.addinivalue_line("markers", "long: run by Scripts/validate, and not by Scripts/test")


@pytest.fixture(autouse=True)
def messages():
    """Returns, and clears, the errors and warnings so far. A test fails if it leaves any unread."""
    earlier, window = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    read = 0

    def unread():
        nonlocal read
        text = window.GetOutput()[read:]
        read += len(text)
        return text

    yield unread
    for source in reversed(simple.GetSources().values()):
        simple.Delete(source)
    vtkOutputWindow.SetInstance(earlier)
    assert unread() == ""


@pytest.fixture
def known_to_fail(request):
    """Call it with the reason: what the test asserts from there on must fail, and the rest hold."""
    return lambda reason: request.applymarker(
        pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)
    )
