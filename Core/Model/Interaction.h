#pragma once

#include <optional>
#include <string>

namespace pm {

/// The coefficients of contact between all bodies and walls of one name and those of another. One
/// that is not given follows from the two materials.
struct Interaction {
  std::string first;
  std::string second;
  std::optional<double> friction;
  std::optional<double> restitution;
  std::optional<double> rollingFriction;
  std::optional<double> twistingFriction;
  std::optional<double> surfaceEnergy;

  bool joins(const std::string& one, const std::string& other) const {
    return (first == one && second == other) || (first == other && second == one);
  }
};

/// Throws an Error for values that no solver could use.
void check(const Interaction& interaction);

struct Model;

/// Throws unless each names two that can touch, and no pair comes twice.
void checkInteractions(const Model& model);

}  // namespace pm
