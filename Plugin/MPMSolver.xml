<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="MPMSolver" label="MPM Solver" class="vtkMPMSolver"
        base_proxygroup="particle_bases" base_proxyname="ParticleSolver">
      <Documentation short_help="Run bodies by the material point method.">
        Fills Elastic, Liquid and Snow bodies with material points, and computes their motion as
        the timeline plays.
      </Documentation>
      <IntVectorProperty name="Analysis" command="SetAnalysis"
          number_of_elements="1" default_values="0" override="1" panel_visibility="never">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Dynamic"/>
          <Entry value="1" text="Equilibrium"/>
        </EnumerationDomain>
        <Documentation>
          Always Dynamic.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="CellSize" command="SetCellSize" number_of_elements="1"
          default_values="0">
        <Documentation>
          Of the background grid (m), which has no bounds; 0 is automatic.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="ParticlesPerCell" command="SetParticlesPerCell"
          number_of_elements="1" default_values="0">
        <Documentation>
          0 gives 4 in 2D and 8 in 3D. Bare points keep their own.
        </Documentation>
      </IntVectorProperty>
      <OutputPort name="Particles" index="0"/>
      <OutputPort name="History" index="1"/>
      <OutputPort name="Walls" index="2"/>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
