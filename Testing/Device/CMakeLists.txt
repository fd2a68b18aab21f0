# It needs neither GoogleTest nor ParaView, so that it builds on any machine with a GPU.
set(sources Cases.cxx ContactCases.cxx DeviceCheck.cxx GrainCases.cxx Speeds.cxx ../Core/Scenes.cxx)
add_executable(DeviceCheck ${sources} HostBackend.cxx)
set_target_properties(DeviceCheck PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP cases)
target_link_libraries(DeviceCheck PRIVATE ParticleMechanicsCore)
target_compile_options(DeviceCheck PRIVATE -O1)
list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /cccl OUTPUT_VARIABLE thrust_folders)
target_include_directories(DeviceCheck SYSTEM PRIVATE ${thrust_folders} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set_source_files_properties(HostBackend.cxx PROPERTIES COMPILE_DEFINITIONS
  "PM_THREAD_LANES=standIn;THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP")

add_test(NAME Device.OnHost COMMAND DeviceCheck --on-host)
add_test(NAME Device.SpeedsOnHost COMMAND DeviceCheck --on-host --speeds --particles=1e4 --steps=5)
add_test(NAME Device.OnGPU COMMAND DeviceCheck)
set_tests_properties(Device.OnGPU PROPERTIES SKIP_RETURN_CODE 77)
