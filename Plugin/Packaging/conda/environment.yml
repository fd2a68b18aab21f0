# What Scripts/demo --conda and Scripts/test --conda install.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # ParaView, and the headers that it asks for.
  - paraview=6.0.1
  - vtk
  - libxml2-devel
  - zlib
  # To build.
  - binutils
  - cmake
  - eigen=3.4
  - gcc=14
  - gxx=14
  - libhwy
  - ninja
  - pkg-config
  # To render without a display.
  - mesa-llvmpipe
  - xorg-xvfb-server
  # To test.
  - benchmark
  - calculix
  - gmock
  - gmsh
  - gtest
  - pytest
  - xdotool
