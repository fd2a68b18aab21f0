# PYTHON_MODULES is not used: after 5.12, a plugin that has any loses its XML, and so its filters.
file(READ particlemechanics.py python_source)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS particlemechanics.py)
file(CONFIGURE OUTPUT PythonSource.h CONTENT
  "inline constexpr char pythonSource[] = R\"python(@python_source@)python\";\n" @ONLY)

set(sources PythonModule.cxx)
set(headers "${CMAKE_CURRENT_SOURCE_DIR}/PythonModule.h")
set(initializers pm::registerPythonModule)
if(window_libraries)
  list(APPEND sources StopButton.cxx)
  list(APPEND headers "${CMAKE_CURRENT_SOURCE_DIR}/StopButton.h")
  list(APPEND initializers pm::installStopButton)
endif()

paraview_add_plugin(ParticleMechanics
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ParticleMechanics::Filters
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
  SOURCES ${sources}
  EXTRA_INCLUDES ${headers}
  INITIALIZERS ${initializers}
  SERVER_MANAGER_XML
    Displays.xml
    BondLaws.xml
    Materials.xml
    SnowPresets.xml
    Regions.xml
    ResultFilter.xml
    Solver.xml
    ParticleTableReader.xml
    ParticleBody.xml
    ParticleSupport.xml
    ParticleLoad.xml
    ParticleWall.xml
    ParticleStart.xml
    DEMSolver.xml
    MPMSolver.xml
    FEASolver.xml
    DeflectionChart.xml
    DeflectionCurve.xml
    CompareWithFEA.xml
    ResultsOnGeometry.xml
    ParticleDensity.xml
  XML_DOCUMENTATION OFF)
target_include_directories(ParticleMechanics PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(ParticleMechanics PRIVATE ${window_libraries})
