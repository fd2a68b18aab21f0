include(Dependencies.cmake)

add_library(ParticleMechanicsCore STATIC
  Analysis/BeamSections.cxx
  Analysis/BeamTheory.cxx
  Analysis/DeflectionCurve.cxx
  Analysis/Raster.cxx
  Analysis/ScatteredFit.cxx
  DEM/Adoption.cxx
  DEM/BondLaw.cxx
  DEM/BondTable.cxx
  DEM/ClumpShape.cxx
  DEM/Clumps.cxx
  DEM/Constraints.cxx
  DEM/Contact/Crowd.cxx
  DEM/Contact/CrowdBorders.cxx
  DEM/Contact/CrowdOnDevice.cxx
  DEM/Contact/Liquid.cxx
  DEM/Contact/NeighbourGrid.cxx
  DEM/Contact/PairContacts.cxx
  DEM/Contact/PairList.cxx
  DEM/Contact/Surface.cxx
  DEM/Contact/WallForces.cxx
  DEM/Contact/WallMesh.cxx
  DEM/Contact/WallTouches.cxx
  DEM/Departures.cxx
  DEM/ElasticLattice.cxx
  DEM/Fracture.cxx
  DEM/Guests.cxx
  DEM/Inserter.cxx
  DEM/LatticeBorders.cxx
  DEM/LatticeSites.cxx
  DEM/LatticeStructure.cxx
  DEM/Lattices.cxx
  DEM/LatticesOnDevice.cxx
  DEM/LooseBody.cxx
  DEM/Measure.cxx
  DEM/Network.cxx
  DEM/Packing.cxx
  DEM/Population.cxx
  DEM/Report.cxx
  DEM/Resumption.cxx
  DEM/Scene.cxx
  DEM/Solver.cxx
  DEM/SpringLattice.cxx
  DEM/StandIns.cxx
  DEM/StepRule.cxx
  DEM/Surfaces.cxx
  Device/Backend.cxx
  FEA/Constraints.cxx
  FEA/CurveNodes.cxx
  FEA/Delaunay.cxx
  FEA/Domain.cxx
  FEA/Features.cxx
  FEA/Mesher.cxx
  FEA/Sampling.cxx
  FEA/Scene.cxx
  FEA/Solver.cxx
  FEA/Topology.cxx
  MPM/Cloud.cxx
  MPM/Constraints.cxx
  MPM/DeviceSteps.cxx
  MPM/GhostTiles.cxx
  MPM/Grid.cxx
  MPM/GridStep.cxx
  MPM/Homecoming.cxx
  MPM/ImplicitStep.cxx
  MPM/Materials.cxx
  MPM/Meetings.cxx
  MPM/ParticleStore.cxx
  MPM/Pieces.cxx
  MPM/Pins.cxx
  MPM/PointStructure.cxx
  MPM/RigidBodies.cxx
  MPM/RigidBody.cxx
  MPM/RigidContact.cxx
  MPM/RigidSurface.cxx
  MPM/Scene.cxx
  MPM/SceneOutput.cxx
  MPM/SharedContacts.cxx
  MPM/Solver.cxx
  MPM/Transfers.cxx
  MPM/WallBins.cxx
  MPM/WallSides.cxx
  Model/Material.cxx
  Model/Model.cxx
  Model/Path.cxx
  Model/Region.cxx
  Model/Schedule.cxx
  Numerics/BoxTree.cxx
  Numerics/Dispatch.cxx
  Numerics/Parallel.cxx
  Numerics/RigidFit.cxx
  Ranks/Halo.cxx
  Ranks/Labels.cxx
  Ranks/Partition.cxx
  Ranks/Ranks.cxx
  Seeding/Bonding.cxx
  Seeding/Census.cxx
  Seeding/CutCells.cxx
  Seeding/Division.cxx
  Seeding/Resolution.cxx
  Seeding/Roll.cxx
  Seeding/Seed.cxx
  Seeding/Selector.cxx
  Seeding/Solid.cxx
  Seeding/SurfacePatches.cxx
  Seeding/Territory.cxx
  Simulation/Frame.cxx
  Simulation/NodalConstraints.cxx
  Simulation/Simulation.cxx
  Simulation/Start.cxx
  Statics/Assembly.cxx
  Statics/Equilibrium.cxx
  Statics/Multigrid.cxx
  Statics/Newton.cxx
  Statics/RigidMotion.cxx
  Statics/Stiffness.cxx
  Statics/Vibration.cxx
  Numerics/ControlGroup.cxx
  Numerics/Interruption.cxx
  Seeding/Ball.cxx
  Seeding/ThinParts.cxx
  Statics/Memory.cxx
  Numerics/ThreadPool.cxx
  Seeding/BodyOverlap.cxx
  Seeding/FacetCuts.cxx
  Seeding/Interior.cxx
  Seeding/ShellOverlap.cxx
  Seeding/Trimming.cxx
  Seeding/WallClearance.cxx
  Numerics/Platform.cxx)
compile_in_batches(ParticleMechanicsCore 15)
target_include_directories(ParticleMechanicsCore PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(ParticleMechanicsCore PUBLIC Eigen3::Eigen hwy::hwy
  PRIVATE OpenMP::OpenMP_CXX Threads::Threads)
# Eigen's own threads would make sums depend on the thread count.
target_compile_definitions(ParticleMechanicsCore PUBLIC EIGEN_DONT_PARALLELIZE)
# Geometric tests need a·b − b·a to be 0, which a fused multiply-add, as on Arm, would not give.
target_compile_options(ParticleMechanicsCore PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")

# Only the kernels are compiled for newer CPUs, and Numerics/Dispatch.cxx picks a set at run time.
# They are always optimised: an inline function left out of line could be shared with the rest of
# the library, and bring its instructions to a CPU that lacks them.
set(PARTICLEMECHANICS_KERNEL_FLAGS -O3 CACHE STRING "How the kernels are optimised")
function(add_kernel_set name)
  add_library(kernels_${name} OBJECT DEM/Contact/Kernels.cxx DEM/Kernels.cxx MPM/Kernels.cxx)
  target_include_directories(kernels_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(kernels_${name} PRIVATE hwy::hwy)
  target_compile_definitions(kernels_${name} PRIVATE PM_KERNEL_SET=${name} HWY_COMPILE_ONLY_STATIC)
  target_compile_options(kernels_${name} PRIVATE
    ${PARTICLEMECHANICS_KERNEL_FLAGS} -fno-math-errno ${ARGN})
  target_sources(ParticleMechanicsCore PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway 1.0 ties NEON to AES. The kernels use none of it, so they run on any 64-bit Arm.
  set(portable_flags -march=armv8-a+crypto)
  # GCC would note each std::pair whose passing changed in version 10.
  target_compile_options(ParticleMechanicsCore PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>")
endif()
add_kernel_set(portable ${portable_flags})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mf16c -maes -mpclmul -mtune=skylake)
  add_kernel_set(avx2 ${avx2_flags})
  add_kernel_set(avx512 ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw -mavx512cd)
endif()

# The static runtime opens the driver only when it is first asked for a device.
if(CMAKE_CUDA_COMPILER)
  add_library(kernels_cuda OBJECT Device/Cuda.cu)
  target_include_directories(kernels_cuda PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(kernels_cuda PRIVATE PM_KERNEL_SET=gpu PM_THREAD_LANES)
  target_compile_options(kernels_cuda PRIVATE --expt-relaxed-constexpr -ftz=true)
  target_sources(ParticleMechanicsCore PRIVATE $<TARGET_OBJECTS:kernels_cuda>)
  target_link_libraries(ParticleMechanicsCore PRIVATE CUDA::cudart_static)
  target_compile_definitions(ParticleMechanicsCore PRIVATE PM_WITH_CUDA)
endif()

# So that a build for another ParaView need not compile Core again.
export(TARGETS ParticleMechanicsCore FILE "${PROJECT_BINARY_DIR}/Core.cmake")
