<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <WriterProxy name="InputDeckWriter" class="vtkInputDeckWriter" supports_parallel="1">
      <Documentation short_help="Write a model for CalculiX or Abaqus.">
        Writes the mesh, materials, supports, loads, contact and analysis of an FEA Solver as an
        input deck.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkUnstructuredGrid"/>
        </DataTypeDomain>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
          panel_visibility="never"/>
      <Hints>
        <WriterFactory extensions="inp" file_description="CalculiX or Abaqus input deck"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
