#include "Core/DEM/Report.h"

#include "Core/DEM/Packing.h"
#include "Core/Numerics/DisjointSets.h"

namespace pm::dem {
namespace {

class Reporter {
 public:
  Reporter(const Model& model, const Scene& scene, const Population& population,
           const Moment& moment)
      : model_(model),
        scene_(scene),
        particles_(scene.network.particles),
        population_(population),
        crowd_(population.crowd),
        moment_(moment) {
    if (population.lattices) {
      sites_.emplace(*population.lattices, crowd_, moment.time, moment.lastStep, moment.threads);
    }
    for (int id = 0; id < particles_.count(); ++id) {
      if (population.isPresent(id)) {
        ids_.push_back(id);
      }
    }
    if (shown() < particles_.count()) {
      indices_.assign(particles_.count(), -1);
      for (int index = 0; index < shown(); ++index) {
        indices_[ids_[index]] = index;
      }
    }
    for (const Population::Flight& flight : population.flights()) {
      flights_[flight.sphere.id] = &flight;
    }
  }

  Frame describe(const Work& work, std::vector<Vector3>& reactions) {
    Frame contacts = gatherContacts();
    const bool turns = scene_.has(Role::Grain) || scene_.has(Role::Member);
    Eigen::MatrixXd spins(3, turns ? shown() : 0);
    Frame frame = describeParticles(indices_.empty() ? particles_ : presentParticles(),
                                    model_.gravity, moment_.threads, [&](int index) {
                                      Vector3 spin = Vector3::Zero();
                                      ParticleState state = stateOf(ids_[index], spin);
                                      if (turns) {
                                        spins.col(index) = spin;
                                      }
                                      return state;
                                    });
    frame.ids = indices_.empty() ? std::vector<int>() : ids_;
    frame.contacts = std::move(contacts.contacts);
    frame.contactArrays = std::move(contacts.contactArrays);
    if (turns) {
      frame.particleArrays.push_back({"AngularVelocity", std::move(spins)});
    }
    if (sites_) {
      reactions = sites_->reactions();
      sites_->measure().describeBonds(frame, indices_);
    }
    addEnergies(work, frame);
    addFragments(frame);
    addCounts(frame);
    return frame;
  }

 private:
  int shown() const { return static_cast<int>(ids_.size()); }
  int indexOf(int id) const { return indices_.empty() ? id : indices_[id]; }

  const Particles& presentParticles() {
    for (const int id : ids_) {
      present_.restPositions.push_back(particles_.restPositions[id]);
      present_.bodies.push_back(particles_.bodies[id]);
      present_.masses.push_back(particles_.masses[id]);
      present_.volumes.push_back(particles_.volumes[id]);
      present_.radii.push_back(particles_.radii[id]);
    }
    return present_;
  }

  // A frame with nothing but the contacts between particles.
  Frame gatherContacts() {
    const Spheres& spheres = crowd_.spheres();
    virials_.assign(spheres.all.size(), Matrix3::Zero());
    std::vector<double> forces;
    Frame frame;
    crowd_.forEachContact(moment_.threads, [&](const ShownContact& contact) {
      const Vector3& force = contact.force.force;
      contactEnergy_ += contact.force.energy;
      if (force.isZero(0)) {
        return;
      }
      const Matrix3 product = contact.normal * force.transpose();
      const Matrix3 virial = -(product + product.transpose()) / 2;
      virials_[contact.first] += contact.firstLever * virial;
      shearEnergy_ += contact.force.shearEnergy;
      largestOverlap_ = std::max(largestOverlap_, contact.overlap);
      looseContacts_ += spheres[contact.first].turns() ? 1 : 0;
      if (contact.second >= 0) {
        virials_[contact.second] += contact.secondLever * virial;
        looseContacts_ += spheres[contact.second].turns() ? 1 : 0;
        frame.contacts.push_back(
            {indexOf(spheres[contact.first].id), indexOf(spheres[contact.second].id)});
        forces.insert(forces.end(),
                      {force.dot(contact.normal), force.cross(contact.normal).norm()});
      }
    });
    const auto both =
        Eigen::MatrixXd::Map(forces.data(), 2, static_cast<Eigen::Index>(frame.contacts.size()));
    frame.contactArrays = {{"NormalForce", both.row(0)}, {"ShearForce", both.row(1)}};
    if (scene_.has(Role::Drop)) {
      crowd_.liquid().addVirials(spheres, virials_);
    }
    return frame;
  }

  ParticleState looseStateOf(int id, Vector3& spin) const {
    const int slot = crowd_.slotOf(id);
    Sphere sphere = slot >= 0 ? crowd_.spheres()[slot] : flights_.at(id)->sphere;
    if (slot >= 0) {
      population_.accelerate(sphere, crowd_.loadOf(id), moment_.lastStep / 2);
    } else {
      const double elapsed = moment_.time - flights_.at(id)->time;
      sphere.position += elapsed * (sphere.velocity + elapsed / 2 * model_.gravity);
      sphere.velocity += elapsed * model_.gravity;
    }
    spin = sphere.spin;
    ParticleState state;
    state.displacement = sphere.position - particles_.restPositions[id];
    state.velocity = sphere.velocity;
    state.spin = population_.inertiaOf(sphere) * spin;
    state.spinEnergy = state.spin.dot(spin) / 2;
    if (slot >= 0 && sphere.role == Role::Drop) {
      state.elasticEnergy = crowd_.liquid().energyOf(slot, crowd_.spheres());
    }
    return state;
  }

  ParticleState stateOf(int id, Vector3& spin) {
    const Role role = scene_.partOf(id).role;
    ParticleState state = role == Role::Site ? sites_->stateOf(id)
                          : role == Role::Member
                              ? population_.clumps.stateOf(id, moment_.lastStep, spin)
                              : looseStateOf(id, spin);
    // A lattice's strain shows its contacts already.
    const bool isShown = role == Role::Site && sites_->measure().followsHooke(id);
    if (crowd_.slotOf(id) >= 0 && !isShown) {
      state.stress += virials_[crowd_.slotOf(id)] / particles_.volumes[id];
    }
    return state;
  }

  void addEnergies(const Work& work, Frame& frame) const {
    double held = 0;
    for (Array& total : frame.history) {
      total.values(0) += total.name == "ElasticEnergy" ? contactEnergy_ + shearEnergy_ : 0;
      held += total.name.find("Energy") != std::string::npos ? total.values(0) : 0;
    }
    const double dissipated = work.dissipated - shearEnergy_;
    const double cracks = population_.lattices ? population_.lattices->fracture().energy() : 0;
    const double carried = population_.traffic().energy;
    frame.history.insert(
        frame.history.end(),
        {{"DissipatedEnergy", single(dissipated)},
         {"CrackEnergy", single(cracks)},
         {"ExternalWork", single(work.external)},
         {"CarriedEnergy", single(carried)},
         {"EnergyError", single(held + dissipated + cracks - work.external - carried)}});
  }

  void addFragments(Frame& frame) const {
    if (scene_.strengths.empty() && !scene_.hasCopies() && !scene_.has(Role::Member)) {
      return;
    }
    DisjointSets fragments(shown());
    for (const auto& [first, second] : frame.bonds) {
      fragments.join(first, second);
    }
    for (const std::vector<int>& tie : scene_.constraints.ties) {
      for (std::size_t i = 1; i < tie.size() && indexOf(tie[0]) >= 0; ++i) {
        fragments.join(indexOf(tie[0]), indexOf(tie[i]));
      }
    }
    Eigen::MatrixXd numbers(1, shown());
    int count = 0;
    for (int index = 0; index < shown(); ++index) {
      if (scene_.partOf(ids_[index]).role == Role::Member) {
        fragments.join(index, indexOf(population_.clumps.of(ids_[index]).firstId));
      }
      const int first = fragments.find(index);
      numbers(index) = first == index ? count++ : numbers(first);
    }
    frame.particleArrays.push_back({"FragmentId", std::move(numbers), true});
    frame.history.push_back({"Fragments", single(count)});
    if (!scene_.strengths.empty()) {
      addDamage(frame);
    }
  }

  void addDamage(Frame& frame) const {
    const std::vector<int>& firstBonds = scene_.network.firstIncident;
    const Fracture& fracture = population_.lattices->fracture();
    Eigen::MatrixXd damage = Eigen::MatrixXd::Zero(1, shown());
    for (const Fracture::Wound& wound : fracture.wounds()) {
      for (const int id : {wound.whole.first, wound.whole.second}) {
        if (indexOf(id) >= 0) {
          damage(indexOf(id)) += 1 - wound.share;
        }
      }
    }
    for (int index = 0; index < shown(); ++index) {
      damage(index) /= std::max(firstBonds[ids_[index] + 1] - firstBonds[ids_[index]], 1);
    }
    frame.particleArrays.push_back({"Damage", std::move(damage)});
    frame.bondArrays.push_back({"BondDamage", damageOfBonds(frame.bonds.size())});
    frame.history.push_back({"BrokenBonds", single(fracture.brokenCount())});
  }

  Eigen::MatrixXd damageOfBonds(std::size_t count) const {
    const std::vector<Bond>& bonds = scene_.network.bonds;
    std::vector<double> all(bonds.size());
    for (const Fracture::Wound& wound : population_.lattices->fracture().wounds()) {
      all[wound.index] = 1 - wound.share;
    }
    Eigen::MatrixXd damage(1, count);
    Eigen::Index line = 0;
    for (std::size_t i = 0; i < bonds.size(); ++i) {
      if (bonds[i].stiffness > 0 && indexOf(bonds[i].first) >= 0) {
        damage(line++) = all[i];
      }
    }
    return damage;
  }

  void addCounts(Frame& frame) const {
    int inserted = 0;
    int waiting = 0;
    for (const Inserter& inserter : population_.inserters()) {
      inserted += inserter.inserted();
      waiting += inserter.waiting(moment_.time);
    }
    Points centres;
    std::vector<double> radii;
    std::vector<double> shares;
    int solids = 0;
    for (const Sphere& sphere : crowd_.spheres().all) {
      if (sphere.turns()) {
        const double depth = crowd_.spheres().surfaces[sphere.surface].depth;
        const double ball = ballVolume(sphere.radius, model_.dimension) * (depth > 0 ? depth : 1);
        centres.push_back(sphere.position);
        radii.push_back(sphere.radius);
        shares.push_back(sphere.role == Role::Grain ? 1 : particles_.volumes[sphere.id] / ball);
        solids += sphere.role == Role::Grain || sphere.piece == sphere.id ? 1 : 0;
      }
    }
    frame.history.insert(
        frame.history.end(),
        {{"Particles", single(shown())},
         {"Inserted", single(inserted)},
         {"Waiting", single(waiting)},
         {"Removed", single(population_.traffic().removed)},
         {"RemovedMass", single(population_.traffic().removedMass)},
         {"Contacts", single(static_cast<double>(frame.contacts.size()))},
         {"CoordinationNumber", single(1.0 * looseContacts_ / std::max(solids, 1))},
         {"PackingFraction", single(packingFraction(centres, radii, shares, model_.dimension))},
         {"LargestOverlap", single(largestOverlap_)}});
  }

  const Model& model_;
  const Scene& scene_;
  const Particles& particles_;
  const Population& population_;
  const Crowd& crowd_;
  Moment moment_;
  std::optional<Lattices::View> sites_;
  std::vector<int> ids_;      // Of the particles that are present,
  std::vector<int> indices_;  // and by id their places in that list; empty if all are.
  Particles present_;
  std::map<int, const Population::Flight*> flights_;

  std::vector<Matrix3> virials_;  // By slot.
  double contactEnergy_ = 0;
  double shearEnergy_ = 0;
  double largestOverlap_ = 0;
  int looseContacts_ = 0;
};

}  // namespace

Frame report(const Model& model, const Scene& scene, const Population& population, const Work& work,
             const Moment& moment, std::vector<Vector3>& reactions) {
  return Reporter(model, scene, population, moment).describe(work, reactions);
}

}  // namespace pm::dem
