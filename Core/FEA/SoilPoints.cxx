#include "Core/FEA/SoilPoints.h"

#include "Core/Platform/Threads.h"

namespace pm::fea {
namespace {

using Packed = Eigen::Matrix<double, 6, 1>;

double reducedSine(double sine, double factor) {
  return std::sin(std::atan(std::tan(std::asin(sine)) / factor));
}

double cosineOf(double sine) { return std::sqrt(1 - sine * sine); }

}  // namespace

template <int D>
SoilPoints<D>::SoilPoints(const Scene& scene, bool isReduced, ElementAt elementAt)
    : isReduced_(isReduced),
      elementAt_(std::move(elementAt)),
      typed_(scene.bodies.size()),
      committed_((D + 1) * scene.bodies.size()),
      trial_(committed_) {
  for (int body = 0; body < static_cast<int>(scene.seeds.size()); ++body) {
    if (const MaterialType& type = scene.seeds[body].type(); type.has(materials::IsSoil)) {
      scene.forInputsOfCells(body, [&](int cell, const materials::Inputs& inputs) {
        type.prepare(inputs, typed_[cell].data());
      });
    }
  }
  constants_ = typed_;
}

template <int D>
void SoilPoints<D>::complete(int cell, CellLaw& law) const {
  if (isSoil(cell)) {
    law.soil = constants_[cell].data();
    law.soilStates = &trial_[firstPointOf(cell)];
  }
}

template <int D>
void SoilPoints<D>::commit() {
  committed_ = trial_;
  anticipate(0, {}, 1);
}

template <int D>
void SoilPoints<D>::anticipate(double share, const Points& guess, int threads) {
  lastMisfits_.resize(0, 0);
  trial_ = committed_;
  for (SoilState& own : trial_) {
    Packed::Map(own.withheld.data()) *= share;
  }
  parallelForEach(guess.empty() || isReduced_ ? 0 : static_cast<int>(typed_.size()), threads,
                  [&](int cell) {
                    if (!isSoil(cell)) {
                      return;
                    }
                    const MixedElement<D> element = elementAt_(cell, guess);
                    for (int q = 0; q <= D && element.isSound(); ++q) {
                      trial_[firstPointOf(cell) + q].volumeRatio = element.flowAt(q).volumeRatio;
                    }
                  });
}

template <int D>
bool SoilPoints<D>::revise(const Points& displacements, int threads) {
  // Of the excess dilation, and of the strength.
  constexpr double flowTolerance = 0.01;
  constexpr double strengthTolerance = 0.003;
  if (isReduced_) {
    return false;
  }
  std::vector<SoilState> next = trial_;
  Eigen::MatrixXd misfits = Eigen::MatrixXd::Zero(6, static_cast<Eigen::Index>(next.size()));
  Eigen::Matrix4Xd squares = Eigen::Matrix4Xd::Zero(4, static_cast<Eigen::Index>(typed_.size()));
  parallelForEach(static_cast<int>(typed_.size()), threads, [&](int cell) {
    if (!isSoil(cell)) {
      return;
    }
    const MixedElement<D> element = elementAt_(cell, displacements);
    for (int q = 0; q <= D; ++q) {
      SoilState& own = next[firstPointOf(cell) + q];
      const typename MixedElement<D>::Flow flow = element.flowAt(q);
      const Packed excess = Packed::Map(flow.excess.data());
      const Packed change = excess - Packed::Map(own.withheld.data());
      const double swelling = flow.volumeRatio / own.volumeRatio - 1;
      squares.col(cell) +=
          flow.volume *
          Eigen::Vector4d(change.squaredNorm(),
                          excess.squaredNorm() + 0.01 * flow.elasticStrain.squaredNorm(),
                          swelling * swelling, 1);
      misfits.col(firstPointOf(cell) + q) = flow.relaxation * change;
      own.volumeRatio = flow.volumeRatio;
    }
  });
  const Eigen::Array4d norms = squares.rowwise().sum().array().sqrt();
  if (norms[0] <= flowTolerance * norms[1] && norms[2] <= strengthTolerance * norms[3]) {
    return false;
  }
  // Aitken's relaxation. Above 2 it would feed the errors of points that are being compressed.
  if (lastMisfits_.size() == 0) {
    stride_ = 1;
  } else if (const double squared = (misfits - lastMisfits_).squaredNorm(); squared > 0) {
    stride_ *= lastMisfits_.cwiseProduct(lastMisfits_ - misfits).sum() / squared;
    stride_ = std::clamp(stride_, 0.5, 2.0);
  }
  for (Eigen::Index point = 0; point < misfits.cols(); ++point) {
    Packed::Map(next[point].withheld.data()) += stride_ * misfits.col(point);
  }
  lastMisfits_ = std::move(misfits);
  trial_ = std::move(next);
  return true;
}

template <int D>
void SoilPoints<D>::reduceStrength(double factor) {
  constants_ = typed_;
  for (Constants& own : constants_) {
    const double sine = reducedSine(own[Law::Friction], factor);
    own[Law::Cohesion] *= cosineOf(sine) / cosineOf(own[Law::Friction]) / factor;
    own[Law::Friction] = own[Law::Dilation] = sine;
    own[Law::Tension] /= factor;
    own[Law::Softening] = 0;
  }
}

// Procedure B of Tschuchnigg, Schweiger and Sloan (2015), with the soil that loses most.
template <int D>
double SoilPoints<D>::factorByDavis(double associated) const {
  double factor = associated;
  for (int round = 0; round < 10; ++round) {
    double least = 1;
    for (const Constants& own : typed_) {
      const double friction = reducedSine(own[Law::Friction], factor);
      const double dilation = reducedSine(own[Law::Dilation], factor);
      least = std::min(least, cosineOf(friction) * cosineOf(dilation) / (1 - friction * dilation));
    }
    factor = least * associated;
  }
  return factor;
}

template <int D>
void SoilPoints<D>::transferState(const Archive& archive) {
  archive.rows("SoilPoints").fixed("", committed_);
  if (archive.isReading()) {
    anticipate(0, {}, 1);
  }
}

template class SoilPoints<2>;
template class SoilPoints<3>;

}  // namespace pm::fea
