<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ParticleStart" label="Particle Start" class="vtkParticleStart">
      <Documentation short_help="Start a new run from a frame.">
        Takes one frame of a run. Added to the Input of a new solver with the same bodies and
        resolution, it starts them in that state, under any loads, supports, walls and gravity.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
        <Documentation>
          A solver's Particles, live or from a file; its Bonds, if bodies have broken in DEM Solver.
        </Documentation>
      </InputProperty>
      <DoubleVectorProperty name="Time" command="SetTime" number_of_elements="1"
          default_values="-1">
        <Documentation>
          Of the frame (s); -1 is the last.
        </Documentation>
      </DoubleVectorProperty>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <Representation view="RenderView" type="ParticlesRepresentation"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
