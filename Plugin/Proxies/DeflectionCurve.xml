<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="DeflectionCurve" label="Deflection Curve" class="vtkDeflectionCurve"
        base_proxygroup="particle_bases" base_proxyname="ResultFilter">
      <Documentation short_help="Tabulate deflection along a line.">
        Samples displacement along a line of the undeformed body, and gives deflection, slope
        and curvature. Samples outside the body are left out.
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
          A solver's output, or FEA results from another program.
        </Documentation>
      </InputProperty>
      <DoubleVectorProperty name="Point1" command="SetPoint1" number_of_elements="3"
          default_values="0 0 0">
        <Documentation>
          The line's start (m). If it equals Point2, the line is the body's long axis.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Point2" command="SetPoint2" number_of_elements="3"
          default_values="0 0 0">
        <Documentation>
          The line's end (m).
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1"
          default_values="100">
        <Documentation>
          The number of intervals.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Direction" command="SetDirection" number_of_elements="3"
          default_values="0 0 0" panel_visibility="advanced">
        <Documentation>
          Of positive deflection. (0, 0, 0) takes the way across the line in which the body moves
          most.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="BeamTheory" command="SetBeamTheory"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Adds the columns EulerBernoulli and Timoshenko: the small, static deflection of a
          beam with the body's own sections, supports and loads. It needs a solver's output.
        </Documentation>
      </IntVectorProperty>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <View type="XYChartView"/>
        <Representation view="XYChartView" type="DeflectionChart"/>
        <Plotable/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
