<ServerManagerConfiguration>
  <ProxyGroup name="particle_bases">
    <SourceProxy name="ResultFilter">
      <StringVectorProperty name="DisplacementArray" command="SetDisplacementArray"
          number_of_elements="1" default_values="">
        <Documentation>
          Of the FEA results: the array, or what the names of its split components share (disp
          for disp_x), or the column of a table. If empty, it is found.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Positions" command="SetPositions"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Automatic"/>
          <Entry value="1" text="Undeformed"/>
          <Entry value="2" text="Displaced"/>
        </EnumerationDomain>
        <Documentation>
          Whether the points of the FEA results are undeformed or already displaced. Automatic
          goes by their shape, and warns if that does not tell.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="LengthScale" command="SetLengthScale"
          number_of_elements="1" default_values="1">
        <Documentation>
          Multiplies the positions and displacements of the FEA results: 0.001 turns
          millimetres into metres.
        </Documentation>
      </DoubleVectorProperty>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
