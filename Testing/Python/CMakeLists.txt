find_program(PVPYTHON pvpython REQUIRED)

# The further arguments go to pytest.
function(add_python_tests name)
  add_test(NAME ${name}
    COMMAND "${PROJECT_SOURCE_DIR}/Scripts/with-display"
      "${PVPYTHON}" --dr run.py -q -p no:cacheprovider ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PARTICLEMECHANICS_PLUGIN=$<TARGET_FILE:ParticleMechanics>")
endfunction()

set(mpm_tests test_mpm_contact.py test_mpm_materials.py test_mpm_statics.py test_density.py)
set(user_tests test_chaining.py test_flawed_geometry.py test_manual.py test_restart.py
  test_scripting.py test_start.py)
# What differs most between versions of ParaView. CI runs these on the second one too.
set(smoke_tests test_installation.py test_stored.py test_window.py)
set(input_tests test_cells.py test_machine.py test_overlap.py test_tables.py)
set(elsewhere test_examples.py test_ranks.py ${mpm_tests} ${user_tests} ${input_tests} ${smoke_tests})
list(TRANSFORM elsewhere PREPEND --ignore=)
add_python_tests(Python ${elsewhere})
add_python_tests(MaterialPoints ${mpm_tests})
add_python_tests(InParaView ${user_tests})
add_python_tests(Smoke ${smoke_tests})
add_python_tests(Inputs ${input_tests})
add_python_tests(Ranks test_ranks.py)
set_tests_properties(Ranks PROPERTIES DISABLED $<NOT:$<BOOL:${PARAVIEW_USE_MPI}>>)
add_python_tests(Examples test_examples.py)
# The longest start first, so that both cores stay busy to the end.
set_tests_properties(Python PROPERTIES COST 550)
set_tests_properties(MaterialPoints Examples PROPERTIES COST 290)
