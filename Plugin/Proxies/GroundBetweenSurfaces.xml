<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GroundBetweenSurfaces" label="Ground Between Surfaces" class="vtkGroundBetweenSurfaces">
      <Documentation short_help="Make a solid of the ground between two surfaces.">
        Gives the closed surface of what lies under one surface and over another, for Particle
        Body. The port Base has the lower surface, for Particle Wall.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection" port_index="0">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
        <Documentation>
          The upper surface, or an elevation raster.
        </Documentation>
      </InputProperty>
      <InputProperty name="Base" command="SetInputConnection" port_index="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
        <Documentation>
          The lower one: bedrock, or the slip surface.
        </Documentation>
      </InputProperty>
      <OutputPort name="Ground" index="0"/>
      <OutputPort name="Base" index="1"/>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
