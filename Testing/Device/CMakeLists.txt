# It needs neither GoogleTest nor ParaView, so that it builds on any machine with a GPU.
add_executable(DeviceCheck DeviceCheck.cxx HostBackend.cxx ../Core/Scenes.cxx)
target_link_libraries(DeviceCheck PRIVATE ParticleMechanicsCore)
target_compile_options(DeviceCheck PRIVATE -O1)
list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /cccl OUTPUT_VARIABLE thrust_folders)
target_include_directories(DeviceCheck SYSTEM PRIVATE ${thrust_folders} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set_source_files_properties(HostBackend.cxx PROPERTIES COMPILE_DEFINITIONS
  "PM_THREAD_LANES=standIn;THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP")

add_test(NAME Device.OnHost COMMAND DeviceCheck --on-host)
add_test(NAME Device.OnGPU COMMAND DeviceCheck --untimed)
set_tests_properties(Device.OnGPU PROPERTIES SKIP_RETURN_CODE 77)
