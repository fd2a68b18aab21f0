#pragma once

#include <cstdint>
#include <random>
#include <sstream>

#include "Core/Math/Geometry.h"

namespace pm {

/// Random numbers that are the same with every standard library, whose distributions are not.
class Random {
 public:
  enum Purpose { Sizes, Places, Strengths };

  /// Bodies with the same seed, and the purposes of one body, draw different numbers.
  Random(int seed, int body, Purpose purpose) {
    std::seed_seq sequence{seed, body, static_cast<int>(purpose)};
    engine_.seed(sequence);
  }

  std::string state() const {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << engine_;
    return text.str();
  }
  /// Returns whether it is one that state() could have given.
  bool setState(const std::string& state) {
    std::istringstream text(state);
    text.imbue(std::locale::classic());
    return static_cast<bool>(text >> engine_);
  }

  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11), -53);
  }

  /// A size from 1/ratio to 1.
  double size(double ratio) { return between(1 / ratio, 1); }

  /// In the cube from −1 to 1.
  Vector3 inCube() {
    Vector3 point;
    for (double& coordinate : point) {
      coordinate = between(-1, 1);
    }
    return point;
  }

  /// In the ball of radius 1, or for 2D the disc.
  Vector3 inBall(int dimension) {
    for (;;) {
      Vector3 point = inCube();
      point.z() *= dimension - 2;
      if (point.squaredNorm() <= 1) {
        return point;
      }
    }
  }

  /// Every turn is as likely as any other (Shoemake, 1992).
  Eigen::Quaterniond turn(int dimension) {
    const double share = dimension == 2 ? 0 : between(0, 1);
    const double first = between(0, 2 * M_PI);
    const double second = between(0, 2 * M_PI);
    return {std::sqrt(1 - share) * std::cos(first), std::sqrt(share) * std::cos(second),
            std::sqrt(share) * std::sin(second), std::sqrt(1 - share) * std::sin(first)};
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace pm
