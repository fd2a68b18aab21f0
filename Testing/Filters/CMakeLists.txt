add_executable(FilterTests TimelineTest.cxx)
target_include_directories(FilterTests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(FilterTests PRIVATE
  ParticleMechanics::Filters VTK::FiltersGeneral VTK::FiltersSources GTest::gmock GTest::gtest_main)
target_compile_options(FilterTests PRIVATE -O1)
add_test(NAME Filters COMMAND FilterTests)
