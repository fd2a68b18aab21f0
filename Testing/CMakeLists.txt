find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)

add_subdirectory(Core)
add_subdirectory(Benchmarks)
if(PARTICLEMECHANICS_PLUGIN)
  add_subdirectory(Filters)
  add_subdirectory(Python)
endif()
