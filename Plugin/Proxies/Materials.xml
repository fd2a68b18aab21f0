<ServerManagerConfiguration>
  <ProxyGroup name="particle_materials">
    <Proxy name="Elastic" class="vtkParticleParameters">
      <Documentation>
        An isotropic elastic solid: a bonded lattice in DEM Solver, fixed corotated in MPM
        Solver.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Elastic" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="1000" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="1e6" initial_string="YoungsModulus">
        <Documentation>
          Young's modulus (Pa). A stiffer material needs a shorter step.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonsRatio" command="SetNumber" number_of_elements="1"
          default_values="0.3" initial_string="PoissonsRatio">
        <Documentation>
          Poisson's ratio, below 0.5. DEM Solver needs 0 or more.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Friction" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Friction">
        <Documentation>
          Coulomb's coefficient. Of two bodies that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Restitution" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Restitution">
        <Documentation>
          The share of its speed that a particle keeps in a head-on bounce, in DEM Solver. Of
          two that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Springs" class="vtkParticleParameters">
      <Documentation>
        A raw lattice of equal springs, for DEM Solver.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Springs" panel_visibility="never"/>
      <DoubleVectorProperty name="Stiffness" command="SetNumber" number_of_elements="1"
          default_values="1000" initial_string="Stiffness">
        <Documentation>
          Of each spring (N/m).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ParticleMass" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="ParticleMass">
        <Documentation>
          Of each particle (kg). 0 takes it from Density.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BondCutoff" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="BondCutoff">
        <Documentation>
          Particles up to this far apart (m) are bonded. 0 is 1.5 times their spacing.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="1000" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³), used if Particle Mass is 0.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Brittle" class="vtkParticleParameters">
      <Documentation>
        An elastic solid that cracks.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Brittle" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="1000" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="1e7" initial_string="YoungsModulus">
        <Documentation>
          Young's modulus (Pa). A stiffer material needs a shorter step.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonsRatio" command="SetNumber" number_of_elements="1"
          default_values="0.25" initial_string="PoissonsRatio">
        <Documentation>
          Poisson's ratio, from 0 to below 0.5.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="TensileStrength" command="SetNumber" number_of_elements="1"
          default_values="1e5" initial_string="TensileStrength">
        <Documentation>
          The stress at which it breaks in a plain pull (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FractureEnergy" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="FractureEnergy">
        <Documentation>
          The energy that a unit area of crack takes (J/m²). Above 0 it replaces Tensile
          Strength; use it for a body with a notch or crack.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Friction" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Friction">
        <Documentation>
          Coulomb's coefficient. Of two bodies that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Restitution" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Restitution">
        <Documentation>
          The share of its speed that a particle keeps in a head-on bounce, in DEM Solver. Of
          two that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Rigid" class="vtkParticleParameters">
      <Documentation>
        A body that keeps its shape. In DEM Solver a sphere or circle is one particle, any other
        shape a clump of them, and bare points are a sphere each. In MPM Solver it is always one
        body, and only Density, Friction and Restitution count.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Rigid" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="1000" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="1e7" initial_string="YoungsModulus">
        <Documentation>
          Sets the stiffness of contacts (Pa). A stiffer material needs a shorter step;
          LargestOverlap in History tells whether it is stiff enough.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonsRatio" command="SetNumber" number_of_elements="1"
          default_values="0.3" initial_string="PoissonsRatio">
        <Documentation>
          Poisson's ratio, below 0.5.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Friction" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Friction">
        <Documentation>
          Coulomb's coefficient. Of two bodies that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Restitution" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Restitution">
        <Documentation>
          The share of its speed that a particle keeps in a head-on bounce. Of two that touch, the
          lower counts.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RollingFriction" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="RollingFriction">
        <Documentation>
          The largest torque against rolling, over the normal force times the reduced radius.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Cohesion" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="Cohesion">
        <Documentation>
          The pull between two particles that touch, over the cross-section of the smaller (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Radius" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="Radius">
        <Documentation>
          Of the spheres at bare points (m). 0 is half the points' spacing.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SizeRatio" command="SetNumber" number_of_elements="1"
          default_values="1" initial_string="SizeRatio">
        <Documentation>
          The largest size over the smallest, among copies or the spheres at bare points. The
          given size is the largest, and all sizes between are equally likely.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Sand" class="vtkParticleParameters">
      <Documentation>
        Loose grains that fill the shape in DEM Solver. In MPM Solver a Drucker-Prager soil, which
        reads only Density, the moduli, Friction Angle and Cohesion.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Sand" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="1600" initial_string="Density">
        <Documentation>
          Mass of a unit volume of the shape, pores included (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="1e7" initial_string="YoungsModulus">
        <Documentation>
          Of the soil, or in DEM Solver of the contacts (Pa). A stiffer material needs a shorter
          step; LargestOverlap in DEM's History tells whether it is stiff enough.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonsRatio" command="SetNumber" number_of_elements="1"
          default_values="0.3" initial_string="PoissonsRatio">
        <Documentation>
          Poisson's ratio, below 0.5.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FrictionAngle" command="SetNumber" number_of_elements="1"
          default_values="30" initial_string="FrictionAngle">
        <Documentation>
          In degrees: the soil's own in MPM Solver. In DEM Solver it is between two grains, and the
          slope of a heap also depends on Rolling Friction.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Restitution" command="SetNumber" number_of_elements="1"
          default_values="0.3" initial_string="Restitution">
        <Documentation>
          The share of its speed that a particle keeps in a head-on bounce, in DEM Solver. Of
          two that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RollingFriction" command="SetNumber" number_of_elements="1"
          default_values="0.2" initial_string="RollingFriction">
        <Documentation>
          The largest torque against rolling, over the normal force times the reduced radius.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Cohesion" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="Cohesion">
        <Documentation>
          In Pa: the shear strength under no pressure in MPM Solver. In DEM Solver, the pull between
          two grains that touch, over the cross-section of the smaller.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="GrainSize" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="GrainSize">
        <Documentation>
          The diameter of the largest grains (m). 0 is the solver's Spacing.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SizeRatio" command="SetNumber" number_of_elements="1"
          default_values="1.25" initial_string="SizeRatio">
        <Documentation>
          The largest diameter over the smallest. Equal grains stay in a crystal.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Liquid" class="vtkParticleParameters">
      <Documentation>
        A weakly compressible Newtonian liquid.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Liquid" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="1000" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BulkModulus" command="SetNumber" number_of_elements="1"
          default_values="1e6" initial_string="BulkModulus">
        <Documentation>
          Resistance to compression (Pa). Water's own, 2.2e9, needs 47 times as many steps as the
          default, which compresses a 1 m column by 1%.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Viscosity" command="SetNumber" number_of_elements="1"
          default_values="0.001" initial_string="Viscosity">
        <Documentation>
          Dynamic viscosity (Pa·s).
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Metal" class="vtkParticleParameters">
      <Documentation>
        A solid that yields by von Mises's criterion and hardens, for MPM Solver. The defaults are
        far softer than a real metal, which needs some 30 times as many steps.
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Metal" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="2700" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="7e7" initial_string="YoungsModulus">
        <Documentation>
          Young's modulus (Pa). A stiffer material needs a shorter step.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonsRatio" command="SetNumber" number_of_elements="1"
          default_values="0.3" initial_string="PoissonsRatio">
        <Documentation>
          Poisson's ratio, below 0.5.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YieldStress" command="SetNumber" number_of_elements="1"
          default_values="2e5" initial_string="YieldStress">
        <Documentation>
          The stress at which it starts to flow in a plain pull (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="HardeningModulus" command="SetNumber" number_of_elements="1"
          default_values="1e6" initial_string="HardeningModulus">
        <Documentation>
          The rise of that stress for each unit of PlasticStrain (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Friction" command="SetNumber" number_of_elements="1"
          default_values="0.5" initial_string="Friction">
        <Documentation>
          Coulomb's coefficient. Of two bodies that touch, the lower counts.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Snow" class="vtkParticleParameters">
      <Documentation>
        Snow that packs and breaks, for MPM Solver, with the defaults of Stomakhin et al.
        (2013).
      </Documentation>
      <StringVectorProperty name="Kind" command="SetKind" number_of_elements="1"
          default_values="Snow" panel_visibility="never"/>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="400" initial_string="Density">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="1.4e5" initial_string="YoungsModulus">
        <Documentation>
          Young's modulus (Pa). A stiffer material needs a shorter step.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonsRatio" command="SetNumber" number_of_elements="1"
          default_values="0.2" initial_string="PoissonsRatio">
        <Documentation>
          Poisson's ratio, below 0.5.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalCompression" command="SetNumber"
          number_of_elements="1" default_values="0.025" initial_string="CriticalCompression">
        <Documentation>
          The compressive strain at which it starts to pack.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalStretch" command="SetNumber" number_of_elements="1"
          default_values="0.0075" initial_string="CriticalStretch">
        <Documentation>
          The tensile strain at which it starts to break.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Hardening" command="SetNumber" number_of_elements="1"
          default_values="10" initial_string="Hardening">
        <Documentation>
          The moduli are scaled by exp(Hardening × (1 − PlasticVolumeRatio)).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MinimumHardening" command="SetNumber" number_of_elements="1"
          default_values="0" initial_string="MinimumHardening" panel_visibility="advanced">
        <Documentation>
          The least value of that scale.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MaximumHardening" command="SetNumber" number_of_elements="1"
          default_values="100" initial_string="MaximumHardening" panel_visibility="advanced">
        <Documentation>
          The greatest value of that scale.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
