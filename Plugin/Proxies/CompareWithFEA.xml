<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="CompareWithFEA" label="Compare With FEA" class="vtkCompareWithFEA"
        base_proxygroup="particle_bases" base_proxyname="ResultFilter">
      <Documentation short_help="Measure the errors against FEA results.">
        Samples a reference at each particle's undeformed position, and gives the errors in
        displacement and stress, with a summary. If the reference is a table, it compares
        deflection curves.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
          <DataType value="vtkTable"/>
        </DataTypeDomain>
        <Documentation>
          A solver's output, or a Deflection Curve.
        </Documentation>
      </InputProperty>
      <InputProperty name="Reference" command="SetReferenceConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
          <DataType value="vtkCompositeDataSet"/>
          <DataType value="vtkTable"/>
        </DataTypeDomain>
        <Documentation>
          FEA Solver's mesh, FEA results from another program, or a table of distance and
          deflection.
        </Documentation>
      </InputProperty>
      <StringVectorProperty name="StressArray" command="SetStressArray"
          number_of_elements="1" default_values="">
        <Documentation>
          Of the reference: the array, or what the names of its split components share. If
          empty, it is found. None leaves stress out.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="StressOrder" command="SetStressOrder"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Automatic"/>
          <Entry value="1" text="XX YY ZZ XY YZ XZ"/>
          <Entry value="2" text="XX YY ZZ XY XZ YZ"/>
        </EnumerationDomain>
        <Documentation>
          Of a stress with six components. VTK and CalculiX end with YZ XZ, and Abaqus with XZ
          YZ. Automatic goes by their names.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="StressScale" command="SetStressScale"
          number_of_elements="1" default_values="1">
        <Documentation>
          Multiplies the reference's stress: 1e6 turns MPa into Pa.
        </Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="DistanceColumn" command="SetDistanceColumn"
          number_of_elements="1" default_values="" panel_visibility="advanced">
        <Documentation>
          Of a reference that is a table: the distance along the curve (m). If empty, it is
          found.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="ReferenceStep" command="SetReferenceStep"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Same Time"/>
          <Entry value="1" text="Last"/>
          <Entry value="2" text="Given Time"/>
        </EnumerationDomain>
        <Documentation>
          Which of the reference's time steps to compare with.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ReferenceTime" command="SetReferenceTime"
          number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="ReferenceStep" value="2"/>
        </Hints>
        <Documentation>
          The reference's time (s), or load factor.
        </Documentation>
      </DoubleVectorProperty>
      <OutputPort name="Output" index="0"/>
      <OutputPort name="Summary" index="1"/>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <Representation view="XYChartView" port="0" type="DeflectionChart"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
