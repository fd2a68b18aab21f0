if(PARTICLEMECHANICS_WINDOW)
  find_package(Qt5 REQUIRED COMPONENTS Widgets)
  set(qt Qt5::Widgets)
  set(stop_button
    SOURCES StopButton.cxx
    INITIALIZERS pm::installStopButton
    EXTRA_INCLUDES "${CMAKE_CURRENT_SOURCE_DIR}/StopButton.h")
endif()

paraview_add_plugin(ParticleMechanics
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ParticleMechanics::Filters
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
  ${stop_button}
  PYTHON_MODULES particlemechanics.py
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
target_link_libraries(ParticleMechanics PRIVATE ${qt})
