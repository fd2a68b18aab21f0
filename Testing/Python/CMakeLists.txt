find_program(PVPYTHON pvpython REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
# A display that resets when its last client leaves can turn the next one away.
add_test(NAME Python
  COMMAND "${XVFB_RUN}" -a -s "-screen 0 1280x1024x24 -noreset"
    "${PVPYTHON}" --dr run.py -q -p no:cacheprovider
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(Python PROPERTIES
  ENVIRONMENT "PARTICLEMECHANICS_PLUGIN=$<TARGET_FILE:ParticleMechanics>")
