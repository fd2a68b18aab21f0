paraview: ["6.0.1"]
c_stdlib:
  - if: linux
    then: sysroot
    else: macosx_deployment_target
c_stdlib_version:
  - if: linux
    then: "2.28"
    else: "11.0"
c_compiler_version:
  - if: linux
    then: "14"
cxx_compiler_version:
  - if: linux
    then: "14"
