<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <ChartRepresentationProxy name="HistoryChart" class="vtkHistoryChartRepresentation"
        processes="client|dataserver|renderserver" post_creation="SetChartTypeToLine"
        base_proxygroup="representations" base_proxyname="XYChartRepresentation"/>
    <!-- A line chart that opens with deflection against distance. -->
    <ChartRepresentationProxy name="DeflectionChart" class="vtkXYChartRepresentation"
        processes="client|dataserver|renderserver" post_creation="SetChartTypeToLine"
        base_proxygroup="representations" base_proxyname="XYChartRepresentation">
      <IntVectorProperty name="UseIndexForXAxis" command="SetUseIndexForXAxis" override="1"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
      </IntVectorProperty>
      <StringVectorProperty name="XArrayName" command="SetXAxisSeriesName" override="1"
          number_of_elements="1" default_values="Distance">
        <ChartSeriesListDomain name="array_list" hide_partial_arrays="1">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
            <Property name="AttributeType" function="FieldDataSelection"/>
          </RequiredProperties>
        </ChartSeriesListDomain>
      </StringVectorProperty>
      <!-- Single components are left out: ParaView keeps this list only if it has to add to it. -->
      <StringVectorProperty name="SeriesVisibility" command="SetSeriesVisibility" override="1"
          clean_command="ClearSeriesVisibilities" repeat_command="1" element_types="2 0"
          number_of_elements_per_command="2" number_of_elements="22"
          default_values_delimiter=";"
          default_values="Deflection;1;ReferenceDeflection;1;EulerBernoulli;1;Timoshenko;1;Distance;0;Slope;0;Curvature;0;Covered;0;DeflectionError;0;Position_Magnitude;0;Displacement_Magnitude;0">
        <ChartSeriesSelectionDomain name="array_list" default_mode="visibility">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
            <Property name="AttributeType" function="FieldDataSelection"/>
          </RequiredProperties>
        </ChartSeriesSelectionDomain>
        <Hints>
          <SeriesEditor supports_reordering="1"/>
        </Hints>
      </StringVectorProperty>
    </ChartRepresentationProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
