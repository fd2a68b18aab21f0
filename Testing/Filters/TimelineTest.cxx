#include <gmock/gmock.h>
#include <vtkCallbackCommand.h>
#include <vtkCubeSource.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTimeSourceExample.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <random>

#include "Filters/Setup/vtkParticleBody.h"
#include "Filters/Setup/vtkParticleWall.h"
#include "Filters/Solvers/vtkDEMSolver.h"
#include "Filters/Solvers/vtkMPMSolver.h"

namespace {

constexpr int lastFrame = 12;
constexpr double interval = 0.01;

// Every number on every port.
using Snapshot = std::vector<double>;

void append(vtkDataArray* array, Snapshot& snapshot) {
  for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple) {
    const double* values = array->GetTuple(tuple);
    snapshot.insert(snapshot.end(), values, values + array->GetNumberOfComponents());
  }
}

Snapshot snapshotOf(vtkAlgorithm* solver) {
  Snapshot snapshot;
  for (int port = 0; port < solver->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject* output = solver->GetOutputDataObject(port);
    for (const int type : {vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::ROW}) {
      vtkFieldData* arrays = output->GetAttributes(type);
      for (int i = 0; arrays != nullptr && i < arrays->GetNumberOfArrays(); ++i) {
        append(arrays->GetArray(i), snapshot);
      }
    }
    if (auto* data = vtkPolyData::SafeDownCast(output);
        data != nullptr && data->GetNumberOfPoints() > 0) {
      append(data->GetPoints()->GetData(), snapshot);
    }
  }
  return snapshot;
}

void observe(vtkObject* object, unsigned long event, const std::function<void(void*)>& action) {
  using Action = std::function<void(void*)>;
  const vtkNew<vtkCallbackCommand> command;
  command->SetClientData(new Action(action));
  command->SetClientDataDeleteCallback([](void* held) { delete static_cast<Action*>(held); });
  command->SetCallback([](vtkObject*, unsigned long, void* held, void* data) {
    (*static_cast<Action*>(held))(data);
  });
  object->AddObserver(event, command);
}

// A tumbling body with enough particles for two threads; in MPM it strikes a turning box.
struct Scene {
  explicit Scene(const std::string& method) {
    cube->SetBounds(0, 0.5, 0, 0.4, 0, 0.3);
    body->SetInputConnection(cube->GetOutputPort());
    body->SetInitialVelocity(1, -3, 0.5);
    body->SetInitialAngularVelocity(3, 2, 9);
    if (method == "DEM") {
      const vtkNew<vtkDEMSolver> lattice;
      lattice->SetSpacing(0.025);
      lattice->SetBondDamping(0.05);
      solver = lattice;
    } else {
      const vtkNew<vtkMPMSolver> points;
      points->SetCellSize(0.05);
      const vtkNew<vtkCubeSource> box;
      box->SetBounds(-0.2, 0.7, -0.1, 0.7, -0.2, 0.5);
      const vtkNew<vtkParticleWall> wall;
      wall->SetInputConnection(box->GetOutputPort());
      wall->SetAngularVelocity(0, 1, 0);
      points->AddInputConnection(wall->GetOutputPort());
      solver = points;
    }
    solver->AddInputConnection(body->GetOutputPort());
    solver->SetFrameInterval(interval);
    solver->SetEndTime(lastFrame * interval);
    solver->SetNumberOfThreads(1);
    observe(solver, vtkCommand::ErrorEvent,
            [this](void* message) { errors += static_cast<const char*>(message); });
    observe(solver, vtkCommand::WarningEvent, [](void*) {});
  }

  Snapshot frame(int number) const {
    solver->UpdateTimeStep(number * interval);
    return snapshotOf(solver);
  }

  double shownTime(int port = 0) const {
    return solver->GetOutputDataObject(port)->GetInformation()->Get(
        vtkDataObject::DATA_TIME_STEP());
  }

  // The same array comes back only if the frame was not computed again.
  vtkSmartPointer<vtkDataArray> velocitiesAt(int number) const {
    solver->UpdateTimeStep(number * interval);
    return solver->GetOutput()->GetPointData()->GetArray("Velocity");
  }

  vtkNew<vtkCubeSource> cube;
  vtkNew<vtkParticleBody> body;
  vtkSmartPointer<vtkParticleSolver> solver;
  std::string errors;
};

class Timeline : public testing::TestWithParam<std::string> {
 protected:
  static const std::vector<Snapshot>& inOrder() {
    static std::map<std::string, std::vector<Snapshot>> known;
    std::vector<Snapshot>& frames = known[GetParam()];
    if (frames.empty()) {
      const Scene reference(GetParam());
      for (int frame = 0; frame <= lastFrame; ++frame) {
        frames.push_back(reference.frame(frame));
      }
      EXPECT_EQ(reference.errors, "");
      EXPECT_NE(frames.front(), frames.back());
    }
    return frames;
  }

  void expectSameFramesShuffled(double mostCache) {
    std::vector<int> order(lastFrame + 1);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(7));
    for (const int frame : order) {
      EXPECT_TRUE(scene.frame(frame) == inOrder()[frame]) << "frame " << frame;
      EXPECT_LE(scene.solver->GetCacheInUse(), mostCache);
    }
  }

  Scene scene{GetParam()};
};

TEST_P(Timeline, FramesDoNotDependOnTheOrderOfRequests) { expectSameFramesShuffled(2048); }

TEST_P(Timeline, FramesDoNotDependOnTheThreadCount) {
  scene.solver->SetNumberOfThreads(2);
  expectSameFramesShuffled(2048);
}

TEST_P(Timeline, FramesDoNotDependOnTheCacheSize) {
  scene.frame(0);
  const double oneFrame = scene.solver->GetCacheInUse();
  for (const double budget : {3.5 * oneFrame, 0.0}) {
    scene.solver->SetCacheSize(budget);
    expectSameFramesShuffled(std::max(budget, 1.01 * oneFrame));
  }
}

TEST_P(Timeline, ApplyComputesFrameZeroOnly) {
  scene.solver->Update();
  const double oneFrame = scene.solver->GetCacheInUse();
  EXPECT_TRUE(snapshotOf(scene.solver) == inOrder()[0]);
  scene.frame(1);
  EXPECT_GT(scene.solver->GetCacheInUse(), 1.6 * oneFrame);
}

TEST_P(Timeline, FramesShareWhatHasNotChanged) {
  const auto arrayAt = [&](int frame, const char* name) -> vtkSmartPointer<vtkDataArray> {
    scene.frame(frame);
    return vtkDataSet::SafeDownCast(scene.solver->GetOutputDataObject(0))
        ->GetPointData()
        ->GetArray(name);
  };
  const auto masses = arrayAt(0, "Mass");
  const auto velocities = arrayAt(0, "Velocity");
  EXPECT_EQ(arrayAt(2, "Mass"), masses);
  EXPECT_NE(arrayAt(2, "Velocity"), velocities);
}

TEST_P(Timeline, EveryPortHasTheTimesAndSnapsToAFrame) {
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  scene.solver->UpdateInformation();
  auto* pipeline = Pipeline::SafeDownCast(scene.solver->GetExecutive());
  for (int port = 0; port < scene.solver->GetNumberOfOutputPorts(); ++port) {
    vtkInformation* info = scene.solver->GetOutputInformation(port);
    EXPECT_EQ(info->Length(Pipeline::TIME_STEPS()), lastFrame + 1);
    const int frame = 5 - port;
    info->Set(Pipeline::UPDATE_TIME_STEP(), (frame + 0.3) * interval);
    pipeline->Update(port);
    EXPECT_EQ(scene.shownTime(port), frame * interval);
    EXPECT_TRUE(snapshotOf(scene.solver) == inOrder()[frame]);
  }
  EXPECT_TRUE(scene.frame(-4) == inOrder().front());
  EXPECT_TRUE(scene.frame(1000) == inOrder().back());
}

TEST_P(Timeline, OnlyAChangeOfThePhysicsRestarts) {
  const auto kept = scene.velocitiesAt(3);
  scene.solver->SetEndTime(1);
  scene.solver->SetNumberOfThreads(2);
  scene.solver->SetCacheSize(500);
  scene.cube->Modified();
  EXPECT_EQ(scene.velocitiesAt(3), kept);
  scene.frame(lastFrame + 1);
  EXPECT_EQ(scene.shownTime(), (lastFrame + 1) * interval);

  scene.solver->SetGravity(0, 0, 5);
  const Snapshot turned = scene.frame(3);
  EXPECT_FALSE(turned == inOrder()[3]);
  scene.body->SetInitialVelocity(0, 0, 0);
  EXPECT_FALSE(scene.frame(3) == turned);
}

TEST_P(Timeline, ASlipInTheSetUpDoesNotCostTheFrames) {
  const auto kept = scene.velocitiesAt(3);
  observe(scene.body, vtkCommand::ErrorEvent, [](void*) {});
  scene.body->SetThickness(-1);
  EXPECT_EQ(scene.velocitiesAt(3), nullptr);
  scene.body->SetThickness(1);
  EXPECT_EQ(scene.velocitiesAt(3), kept);
}

TEST_P(Timeline, AnAbortShowsTheLastFrameAndPlayCarriesOn) {
  scene.frame(0);
  std::vector<double> shares;
  observe(scene.solver, vtkCommand::ProgressEvent, [&](void* share) {
    shares.push_back(*static_cast<double*>(share));
    if (shares.size() == 40) {
      scene.solver->SetAbortExecute(1);
    }
  });
  const Snapshot shown = scene.frame(lastFrame);
  const auto reached = static_cast<int>(std::lround(scene.shownTime() / interval));
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
  ASSERT_LT(reached, lastFrame);
  EXPECT_TRUE(shown == inOrder()[reached]);
  EXPECT_TRUE(scene.frame(lastFrame) == inOrder().back());
  EXPECT_EQ(scene.errors, "");
}

TEST_P(Timeline, ARunThatDivergesKeepsItsEarlierFrames) {
  scene.solver->SetTimeStep(interval / 5);
  const Snapshot first = scene.frame(0);
  scene.frame(lastFrame);
  EXPECT_THAT(scene.errors, testing::HasSubstr("lower TimeStep"));
  EXPECT_EQ(scene.solver->GetOutput()->GetNumberOfPoints(), 0);
  scene.errors.clear();
  EXPECT_TRUE(scene.frame(0) == first);
  EXPECT_EQ(scene.errors, "");
}

TEST_P(Timeline, AnInputThatVariesInTimeIsReadOnce) {
  const vtkNew<vtkTimeSourceExample> moving;
  moving->SetXAmplitude(1);
  scene.body->SetInputConnection(moving->GetOutputPort());
  scene.solver->SetInputConnection(scene.body->GetOutputPort());
  const auto kept = scene.velocitiesAt(0);
  ASSERT_NE(kept, nullptr);
  const vtkMTimeType read = moving->GetOutput()->GetMTime();
  scene.frame(1);
  EXPECT_EQ(moving->GetOutput()->GetMTime(), read);
  moving->UpdateTimeStep(0.5);
  EXPECT_EQ(scene.velocitiesAt(0), kept);
}

INSTANTIATE_TEST_SUITE_P(Solvers, Timeline, testing::Values("DEM", "MPM"),
                         [](const auto& test) { return test.param; });

}  // namespace
