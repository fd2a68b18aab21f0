cmake_minimum_required(VERSION 3.25)
# ParaView finds MPI only with C enabled.
project(ParticleMechanics VERSION 0.1.0 LANGUAGES C CXX)

option(PARTICLEMECHANICS_PLUGIN "Build the ParaView plugin, and not only Core" ON)
option(PARTICLEMECHANICS_WINDOW "Let the window stop a solver, if ParaView has one" ON)
option(PARTICLEMECHANICS_TESTS "Build the tests and the benchmark program" OFF)
set(PARTICLEMECHANICS_CORE_FROM "" CACHE PATH "A build folder whose Core is used as it is")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
add_compile_definitions("$<$<PLATFORM_ID:Windows>:_USE_MATH_DEFINES;NOMINMAX>")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${CCACHE}")
endif()

# -DCMAKE_CUDA_COMPILER= leaves the CUDA back end out.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90 CACHE STRING "8.x runs the first; later GPUs compile the PTX of the last")
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  enable_language(CUDA)
endif()

# Eigen's templates take most of the time to compile and lint, so the files of a folder share them.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

if(PARTICLEMECHANICS_CORE_FROM)
  include(Core/Dependencies.cmake)
  include("${PARTICLEMECHANICS_CORE_FROM}/Core.cmake")
else()
  add_subdirectory(Core)
endif()

if(PARTICLEMECHANICS_PLUGIN)
  set(CMAKE_INSTALL_DOCDIR share/doc/paraview-particlemechanics CACHE PATH "Where the manual goes")
  include(GNUInstallDirs)
  include(Plugin/ParaViewVersions.cmake)
  set(BUILD_SHARED_LIBS ON)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
  paraview_plugin_scan(
    PLUGIN_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Plugin/paraview.plugin"
    PROVIDES_PLUGINS plugins
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(
    PLUGINS ${plugins}
    RUNTIME_DESTINATION "${CMAKE_INSTALL_BINDIR}"
    LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    INSTALL_HEADERS OFF)
  include(Plugin/Packaging/Install.cmake)
endif()

if(PARTICLEMECHANICS_TESTS)
  enable_testing()
  add_subdirectory(Testing)
endif()
