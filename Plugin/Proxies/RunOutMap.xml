<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="RunOutMap" label="Run Out Map" class="vtkRunOutMap">
      <Documentation short_help="Map the greatest depth and speed of a flow.">
        Gives the terrain with the Depth of the particles over it, and their GreatestDepth and
        GreatestSpeed in all frames so far.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection" port_index="0">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkPointSet"/>
        </DataTypeDomain>
        <Documentation>
          A solver's Particles.
        </Documentation>
      </InputProperty>
      <InputProperty name="Terrain" command="SetInputConnection" port_index="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
        <Documentation>
          A surface or an elevation raster, or in a 2D run a line.
        </Documentation>
      </InputProperty>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
