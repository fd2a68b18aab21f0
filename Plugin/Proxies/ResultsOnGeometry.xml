<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ResultsOnGeometry" label="Results On Geometry" class="vtkResultsOnGeometry">
      <Documentation short_help="Show results on your own surface.">
        Deforms the surface of the geometry that seeded a body, and puts the particles'
        arrays on it.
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
          A solver's output.
        </Documentation>
      </InputProperty>
      <InputProperty name="Geometry" command="SetGeometryConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
        <Documentation>
          The polygon, surface or mesh that seeded the body.
        </Documentation>
      </InputProperty>
      <IntVectorProperty name="BodyId" command="SetBodyId"
          number_of_elements="1" default_values="-1">
        <Documentation>
          The body to follow, where several touch; −1 is all of them.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Refine" command="SetRefine"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Splits faces that are wider than two spacings, so that they can bend.
        </Documentation>
      </IntVectorProperty>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
