#include "Core/State/Archive.h"

#include <gtest/gtest.h>

#include "Core/Math/Random.h"

namespace pm {
namespace {

struct StoredGrain {
  int id;
  bool isWet;
  Vector3 position;
  float charge;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Id", id);
    visit("IsWet", isWet);
    visit("Position", position);
    visit("Charge", charge);
  }
};

// The same in a later release: in another order and precision, with one column more and one less.
struct LaterGrain {
  double temperature;
  double charge;
  Vector3 position;
  int id;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Temperature", temperature, 293.15);
    visit("Charge", charge);
    visit("Position", position);
    visit("Id", id);
  }
};

std::vector<StoredGrain> randomGrains(int count, int seed) {
  Random random(seed, 0, Random::Places);
  std::vector<StoredGrain> grains(count);
  for (int id = 0; id < count; ++id) {
    grains[id] = {id, random.size(4) > 0.5, random.inCube(), static_cast<float>(random.size(9))};
  }
  return grains;
}

Checkpoint savedGrains(const std::vector<StoredGrain>& grains) {
  Checkpoint checkpoint;
  Archive::writing(checkpoint).rows("Grains").write("", grains.size(), [&](int row) {
    return grains[row];
  });
  return checkpoint;
}

TEST(Archive, RowsComeBackAsTheyWereWritten) {
  for (const int count : {0, 1, 409, 410, 3000}) {
    const std::vector<StoredGrain> grains = randomGrains(count, count);
    Checkpoint stored;
    for (const auto& [name, column] : savedGrains(grains)) {
      addColumn(labelOf(name, column), column.bytes, stored);
    }
    const auto found = Archive::reading(stored).rows("Grains").read<StoredGrain>();
    EXPECT_TRUE(std::equal(grains.begin(), grains.end(), found.begin(), found.end(),
                           [](const StoredGrain& a, const StoredGrain& b) {
                             return a.id == b.id && a.isWet == b.isWet &&
                                    a.position == b.position && a.charge == b.charge;
                           }));
  }
}

TEST(Archive, ALaterReleaseAddsAColumnWithoutANewFormat) {
  const std::vector<StoredGrain> grains = randomGrains(5, 1);
  const Checkpoint checkpoint = savedGrains(grains);
  const auto later = Archive::reading(checkpoint).rows("Grains").read<LaterGrain>();
  ASSERT_EQ(later.size(), grains.size());
  for (const LaterGrain& grain : later) {
    EXPECT_EQ(grain.temperature, 293.15);
    EXPECT_EQ(grain.position, grains[grain.id].position);
    EXPECT_EQ(grain.charge, grains[grain.id].charge);
  }
}

TEST(Archive, AColumnThatIsMissingShortOrOfAnotherShapeIsAMisfit) {
  const std::vector<std::function<void(Checkpoint&)>> harms = {
      [](Checkpoint& columns) { columns.erase("Grains/Position"); },
      [](Checkpoint& columns) { columns.at("Grains/Charge").bytes.resize(8); },
      [](Checkpoint& columns) { columns.at("Grains/Position").width = 1; },
      [](Checkpoint& columns) { columns.at("Grains/Id").type = NumberType::Float32; },
      [](Checkpoint& columns) { columns.at("Grains/IsWet").bytes[1] = 7; }};
  for (const auto& harm : harms) {
    Checkpoint checkpoint = savedGrains(randomGrains(3, 2));
    harm(checkpoint);
    EXPECT_THROW(Archive::reading(checkpoint).rows("Grains").read<StoredGrain>(), Misfit);
  }
}

TEST(Archive, RanksJoinTheirRowsAddTheirTotalsAndDropTheirLayouts) {
  Checkpoint whole;
  for (int rank = 0; rank < 3; ++rank) {
    Checkpoint part = savedGrains(randomGrains(rank, rank));
    const Archive archive = Archive::writing(part);
    double energy = 1.5 * rank;
    int steps = 7;
    archive.totals("Work")("Energy", energy);
    archive.shared("Clock")("Steps", steps);
    archive.layout("Lists")("Count", rank);
    merge(part, whole);
  }
  const Archive archive = Archive::reading(whole);
  EXPECT_EQ(archive.rows("Grains").read<int>("Id"), (std::vector{0, 0, 1}));
  EXPECT_EQ(archive.totals("Work").read<double>("Energy"), std::vector{4.5});
  EXPECT_EQ(archive.shared("Clock").read<int>("Steps"), std::vector{7});
  EXPECT_EQ(whole.count("Lists/Count"), 0U);
}

}  // namespace
}  // namespace pm
