#pragma once

#include <vector>

namespace pm {

/// A factor that varies in time: linear between its knots, and constant beyond them.
class Schedule {
 public:
  /// The constant 1.
  Schedule() : Schedule(std::vector<double>{0, 1}) { isGiven_ = false; }

  /// From time, factor, time, factor, … A repeated time makes a jump.
  explicit Schedule(const std::vector<double>& pairs);

  double factor(double time) const;

  /// The factor's integral from time 0.
  double integral(double time) const { return area(time) - area(0); }

  /// The factor's largest magnitude.
  double peak() const;

  /// Its largest rate of change, apart from jumps.
  double steepest() const;

  bool jumps() const;
  const std::vector<double>& times() const { return times_; }
  bool isGiven() const { return isGiven_; }

 private:
  double area(double time) const;

  std::vector<double> times_;
  std::vector<double> factors_;
  std::vector<double> areas_;
  bool isGiven_ = true;
};

}  // namespace pm
