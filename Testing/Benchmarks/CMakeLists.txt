add_executable(Benchmarks Benchmarks.cxx)
target_link_libraries(Benchmarks PRIVATE TestScenes benchmark::benchmark)
