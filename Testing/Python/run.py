"""Runs pytest inside pvpython: pvpython run.py [pytest's arguments]."""

import sys

import pytest

# pvpython would send all that Python prints to the window in which the tests look for errors.
sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
sys.exit(pytest.main(sys.argv[1:]))
