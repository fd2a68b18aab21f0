<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="DEMSolver" label="DEM Solver" class="vtkDEMSolver"
        base_proxygroup="particle_bases" base_proxyname="ParticleSolver">
      <Documentation short_help="Run bodies as bonded lattices.">
        Fills Elastic and Springs bodies with bonded particles, and computes their motion,
        or their equilibrium, as the timeline plays.
      </Documentation>
      <DoubleVectorProperty name="Spacing" command="SetSpacing"
          number_of_elements="1" default_values="0">
        <Documentation>
          Between lattice sites (m); 0 is automatic. Bare points keep their own.
        </Documentation>
      </DoubleVectorProperty>
      <ProxyProperty name="BondLaw" command="SetBondLaw">
        <ProxyListDomain name="proxy_list">
          <Group name="particle_bond_laws" default="Linear"/>
        </ProxyListDomain>
        <Documentation>
          How a bond's force F depends on its strain ε. The material sets the slope at small
          strain, and the law the shape of the curve.
        </Documentation>
      </ProxyProperty>
      <DoubleVectorProperty name="BondDamping" command="SetBondDamping"
          number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Analysis" value="0"/>
        </Hints>
        <Documentation>
          Each bond's dashpot, as a fraction of critical for that bond alone. It calms
          ringing, and hardly slows the swing of a whole body.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="GlobalDamping" command="SetGlobalDamping"
          number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Analysis" value="0"/>
        </Hints>
        <Documentation>
          A drag on every particle, as a fraction of critical for the model's slowest
          vibration. 1 settles it soonest. It slows a falling or spinning body too.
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
