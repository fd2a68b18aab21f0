<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <!-- Opens with mass and its flow on the left axis, and the two shares on the right. -->
    <ChartRepresentationProxy name="BulkMeasuresChart" class="vtkHistoryChartRepresentation"
        processes="client|dataserver|renderserver" post_creation="SetChartTypeToLine"
        base_proxygroup="representations" base_proxyname="XYChartRepresentation">
      <StringVectorProperty name="SeriesVisibility" command="SetSeriesVisibility" override="1"
          clean_command="ClearSeriesVisibilities" repeat_command="1" element_types="2 0"
          number_of_elements_per_command="2" number_of_elements="40"
          default_values_delimiter=";"
          default_values="Mass;1;MassFlowRate;1;PackingFraction;1;MixingIndex;1;SurfaceSlope;0;Time;0;InflowRate;0;OutflowRate;0;MassIn;0;MassOut;0;BulkDensity;0;SolidVolume;0;Particles;0;CenterOfMass_Magnitude;0;Velocity_Magnitude;0;Body0Mass;0;Body1Mass;0;Body2Mass;0;Body3Mass;0;Body4Mass;0">
        <ChartSeriesSelectionDomain name="array_list" default_mode="visibility">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
            <Property function="FieldDataSelection" name="AttributeType"/>
          </RequiredProperties>
        </ChartSeriesSelectionDomain>
        <Hints>
          <SeriesEditor supports_reordering="1"/>
        </Hints>
      </StringVectorProperty>
      <StringVectorProperty name="SeriesPlotCorner" command="SetAxisCorner" override="1"
          clean_command="ClearAxisCorners" repeat_command="1" element_types="2 0"
          number_of_elements_per_command="2" number_of_elements="4"
          default_values_delimiter=";" default_values="PackingFraction;1;MixingIndex;1">
        <ChartSeriesSelectionDomain name="array_list" default_mode="value" default_value="0">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
            <Property function="FieldDataSelection" name="AttributeType"/>
          </RequiredProperties>
        </ChartSeriesSelectionDomain>
      </StringVectorProperty>
    </ChartRepresentationProxy>
  </ProxyGroup>
  <ProxyGroup name="filters">
    <SourceProxy name="BulkMeasures" label="Bulk Measures" class="vtkBulkMeasures">
      <Documentation short_help="Tabulate mass flow, packing, mixing and slope over time.">
        Gives the mass in a region and its flow rate, the packing fraction, Lacey's mixing index and
        the slope of the surface, with a row for each frame so far.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkPointSet"/>
        </DataTypeDomain>
        <Documentation>
          The Particles of DEM Solver or MPM Solver, or any points with a Mass and a Radius or
          Volume.
        </Documentation>
      </InputProperty>
      <ProxyProperty name="Region" command="SetRegion">
        <ProxyListDomain name="proxy_list">
          <Group name="particle_regions" default="WholeBody"/>
        </ProxyListDomain>
        <Documentation>
          Where to measure. It is fixed in space, and particles flow through it.
        </Documentation>
      </ProxyProperty>
      <StringVectorProperty name="MixingArray" command="SetMixingArray" number_of_elements="1"
          default_values="BodyId">
        <Documentation>
          The point array that tells apart what is mixed, such as BodyId or Radius.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="SampleSize" command="SetSampleSize" number_of_elements="1"
          default_values="10" panel_visibility="advanced">
        <Documentation>
          The number of grains in each sample of the mixing index: the scale of scrutiny.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Up" command="SetUp" number_of_elements="3"
          default_values="0 0 0" panel_visibility="advanced">
        <Documentation>
          The vertical, for the slope of the surface. (0, 0, 0) is against the run's gravity.
        </Documentation>
      </DoubleVectorProperty>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <View type="XYChartView"/>
        <Representation view="XYChartView" type="BulkMeasuresChart"/>
        <Plotable/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
