add_library(TestScenes STATIC Scenes.cxx ThreadRanks.cxx)
target_link_libraries(TestScenes PUBLIC ParticleMechanicsCore)

set(PARTICLEMECHANICS_TEST_FILES *Test.cxx CACHE STRING "Which of Core's tests are built")
file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PARTICLEMECHANICS_TEST_FILES})
add_executable(CoreTests ${tests})
target_link_libraries(CoreTests PRIVATE TestScenes GTest::gmock GTest::gtest_main)
target_compile_definitions(CoreTests PRIVATE DATA_FOLDER="${PROJECT_SOURCE_DIR}/Data")
# The tests' own code is not worth the time that optimising it takes.
target_compile_options(CoreTests PRIVATE -O1)
set_target_properties(CoreTests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
add_test(NAME Core COMMAND CoreTests --gtest_filter=-OnRanks.*:RandomScenes.*)
# Ranks wait for each other, so beside other work they take ten times as long.
foreach(suite IN ITEMS OnRanks RandomScenes)
  add_test(NAME Core.${suite} COMMAND CoreTests --gtest_filter=${suite}.*)
  set_tests_properties(Core.${suite} PROPERTIES PROCESSORS 2)
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_program(QEMU qemu-x86_64)
  foreach(cpu IN ITEMS qemu64 Haswell)
    add_test(NAME OlderCPU.${cpu} COMMAND "${QEMU}" -cpu ${cpu} $<TARGET_FILE:CoreTests>
      --gtest_filter=*EveryKernelSetGives*)
    set_tests_properties(OlderCPU.${cpu} PROPERTIES DISABLED $<NOT:$<BOOL:${QEMU}>>)
  endforeach()
endif()
