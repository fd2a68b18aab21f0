"""Drives ParaView's real window, through the event player that ships in it."""

import os
import subprocess
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

PANEL = "propertiesDock/propertiesPanel"
FIELDS = f"{PANEL}/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame"
CHOICE = "ProxySelectionWidget/comboBox"
CHOSEN = "ProxySelectionWidget/frame/ChosenProxyWidget"


class Clicks:
    def __init__(self):
        self.events = Element("pqevents")
        self.send("menubar", "activate", "menu_View")
        self.send("menubar/menu_View", "activate", "Python Shell")

    def send(self, widget, command, arguments=""):
        place = f"pqClientMainWindow/{widget}"
        SubElement(self.events, "pqevent", object=place, command=command, arguments=str(arguments))

    def add(self, menu, submenu, name):
        self.send("menubar", "activate", menu)
        self.send(f"menubar/{menu}/{submenu}", "activate", name)

    def add_filter(self, name):
        self.add("menuFilters", "Particle Mechanics", name)

    def type_in(self, box, number):
        self.send(f"{FIELDS}/ProxyPanel/{box}", "set_string", number)

    def type(self, field, *numbers):
        for i, number in enumerate(numbers):
            self.type_in(f"{field}/DoubleLineEdit{i}", number)

    def choose(self, box, entry):
        self.send(f"{FIELDS}/ProxyPanel/{box}", "activated", entry)

    def expect(self, field, name, value):
        place = f"pqClientMainWindow/{FIELDS}/ProxyPanel/{field}"
        SubElement(self.events, "pqcheck", object=place, property=name, arguments=str(value))

    def apply(self):
        self.send(f"{PANEL}/Accept", "activate")

    def play(self):
        self.send("VCRToolbar/actionVCRPlay", "activate")

    def python(self, line):
        self.send("pythonShellDock/pythonShell/consoleWidget", "executeCommand", line)

    def run(self, folder, installed_in=None):
        """In that folder, with these tests' modules at hand."""
        ElementTree(self.events).write(folder / "clicks.xml")
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
        if not installed_in:
            environment["PV_PLUGIN_PATH"] = str(Path(os.environ["PARTICLEMECHANICS_PLUGIN"]).parent)
        program = installed_in / "bin/paraview" if installed_in else "paraview"
        command = [program, "--dr", "--test-script=clicks.xml", "--exit"]
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
        )
        said = done.stdout + done.stderr
        assert done.returncode == 0, said
        assert "Success =  true" in said
        assert not any(word in said for word in ("ERROR", "Warning", "Traceback")), said
