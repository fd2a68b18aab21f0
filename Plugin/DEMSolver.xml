<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="DEMSolver" label="DEM Solver" class="vtkDEMSolver"
        base_proxygroup="particle_bases" base_proxyname="Solver">
      <Documentation short_help="Run bodies as bonded lattices.">
        Fills Elastic and Springs bodies with bonded particles, and computes their motion as the
        timeline plays.
      </Documentation>
      <DoubleVectorProperty name="Spacing" command="SetSpacing" number_of_elements="1"
          default_values="0">
        <Documentation>
          Between lattice sites (m); 0 is automatic. Bare points keep their own.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BondDamping" command="SetBondDamping" number_of_elements="1"
          default_values="0">
        <Documentation>
          Each bond's dashpot, as a fraction of critical for that bond alone. It calms ringing,
          and hardly slows the swing of a whole body.
        </Documentation>
      </DoubleVectorProperty>
      <OutputPort name="Particles" index="0"/>
      <OutputPort name="History" index="1"/>
      <OutputPort name="Walls" index="2"/>
      <OutputPort name="Bonds" index="3"/>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
