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
    <Proxy name="Liquid" class="vtkParticleParameters">
      <Documentation>
        A weakly compressible Newtonian liquid, for MPM Solver.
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
