#include "Core/Model/Interaction.h"

#include <set>

#include "Core/Model/Model.h"

namespace pm {
namespace {

template <class Item>
std::set<std::string> namesOf(const std::vector<Item>& items) {
  std::set<std::string> names;
  for (const Item& item : items) {
    names.insert(item.name);
  }
  names.erase("");
  return names;
}

void requireKnown(const char* property, const std::string& name,
                  const std::set<std::string>& names) {
  if (names.count(name) != 0) {
    return;
  }
  std::string list;
  for (const std::string& known : names) {
    list += text(list.empty() ? ", or choose among \"" : ", \"", known, "\"");
  }
  throw Error(property, " is \"", name, "\", and no body or wall in Input has that Name. Give it ",
              "to a Particle Body or a Particle Wall", list, ".");
}

}  // namespace

void check(const Interaction& interaction) {
  if (interaction.first.empty() || interaction.second.empty()) {
    throw Error(interaction.first.empty() ? "First" : "Second",
                " is empty. Type the Name of a Particle Body or a Particle Wall.");
  }
  const auto checkGiven = [](const char* name, std::optional<double> value, double most) {
    const std::string words = text("from 0 to ", most, ", or -1 to leave it to the materials");
    checkParameter(name, value.value_or(0), {0, most, words.c_str()});
  };
  checkGiven("Friction", interaction.friction, notNegative.high);
  checkGiven("Restitution", interaction.restitution, 1);
  checkGiven("RollingFriction", interaction.rollingFriction, 10);
  checkGiven("TwistingFriction", interaction.twistingFriction, 10);
  checkGiven("SurfaceEnergy", interaction.surfaceEnergy, notNegative.high);
}

void checkInteractions(const Model& model) {
  const std::set<std::string> ofBodies = namesOf(model.bodies);
  std::set<std::string> all = namesOf(model.walls);
  all.insert(ofBodies.begin(), ofBodies.end());
  for (std::size_t i = 0; i < model.interactions.size(); ++i) {
    const Interaction& pair = model.interactions[i];
    about(text("Particle Interaction ", i), [&] {
      check(pair);
      requireKnown("First", pair.first, all);
      requireKnown("Second", pair.second, all);
      if (ofBodies.count(pair.first) + ofBodies.count(pair.second) == 0) {
        throw Error("First and Second name no body, and walls do not touch each other. Give one ",
                    "of them the Name of a Particle Body.");
      }
      for (std::size_t earlier = 0; earlier < i; ++earlier) {
        if (model.interactions[earlier].joins(pair.first, pair.second)) {
          throw Error("Particle Interaction ", earlier, " is for \"", pair.first, "\" and \"",
                      pair.second, "\" too. Leave one in Input.");
        }
      }
    });
  }
}

}  // namespace pm
