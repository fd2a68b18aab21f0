<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <PVRepresentationProxy name="ParticleDensityRepresentation" class="vtkPVCompositeRepresentation"
        processes="client|renderserver|dataserver"
        base_proxygroup="representations" base_proxyname="UniformGridRepresentation">
      <Hints>
        <InitializationHelper class="vtkSnowLook"/>
      </Hints>
    </PVRepresentationProxy>
  </ProxyGroup>
  <ProxyGroup name="filters">
    <SourceProxy name="ParticleDensity" label="Particle Density" class="vtkParticleDensity">
      <Documentation short_help="Rasterize particles to image data.">
        Spreads the particles' mass and chosen fields over a grid, for volume rendering and
        contours.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkPointSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="point_arrays" attribute_type="point" optional="1"/>
        <Documentation>
          A solver's Particles, or any points with a Mass.
        </Documentation>
      </InputProperty>
      <DoubleVectorProperty name="CellSize" command="SetCellSize" number_of_elements="1"
          default_values="0">
        <Documentation>
          Of the image (m). 0 is the cell of MPM Solver, or else the width of two particles.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Kernel" command="SetKernel" number_of_elements="1"
          default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Automatic"/>
          <Entry value="1" text="Quadratic"/>
          <Entry value="2" text="Cubic"/>
        </EnumerationDomain>
        <Documentation>
          Automatic is that of MPM Solver, or else Quadratic. Cubic is smoother.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Fields" command="AddField" clean_command="ClearFields"
          repeat_command="1" number_of_elements_per_command="1" number_of_elements="1"
          default_values="Velocity">
        <ArrayListDomain name="array_list" input_domain_name="point_arrays">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          The point arrays to average, by mass. The Stress of grains is coarse-grained instead, with
          its kinetic part, so that it is that of the bulk.
        </Documentation>
      </StringVectorProperty>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <Representation view="RenderView" type="ParticleDensityRepresentation"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
