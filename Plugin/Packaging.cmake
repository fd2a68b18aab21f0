# ParaView loads plugins unasked from one place only: the folder "plugins" beside its programs.
set(link "${CMAKE_CURRENT_BINARY_DIR}/link/ParticleMechanics")
file(RELATIVE_PATH target "/${CMAKE_INSTALL_BINDIR}/plugins" "/${CMAKE_INSTALL_LIBDIR}/ParticleMechanics")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/link")
file(CREATE_LINK "${target}" "${link}" SYMBOLIC)
install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/link/" DESTINATION "${CMAKE_INSTALL_BINDIR}/plugins")

install(DIRECTORY Examples DESTINATION "${CMAKE_INSTALL_DATADIR}/ParticleMechanics"
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME paraview-particlemechanics)
set(CPACK_PACKAGE_CONTACT "The ParticleMechanics project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Discrete element and material point solvers for ParaView")
set(CPACK_PACKAGE_DESCRIPTION "Runs DEM, MPM and FEA on any geometry, inside the pipeline.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A plugin fits one release of ParaView.
math(EXPR next_minor "${ParaView_VERSION_MINOR} + 1")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "paraview (>= ${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}), paraview (<< ${ParaView_VERSION_MAJOR}.${next_minor}~), python3-paraview, python3-numpy, libqt5svg5")
include(CPack)
