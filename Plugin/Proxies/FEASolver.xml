<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <ParticleSourceProxy name="FEASolver" label="FEA Solver" class="vtkFEASolver"
        base_proxygroup="particle_bases" base_proxyname="Solver">
      <Documentation short_help="Settle bodies as finite elements.">
        Meshes Elastic bodies with quadratic triangles or tetrahedra, and finds their
        equilibrium. Time is the load factor, from 0 to 1.
      </Documentation>
      <IntVectorProperty name="Analysis" command="SetAnalysis"
          number_of_elements="1" default_values="1" override="1" panel_visibility="never">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Dynamic"/>
          <Entry value="1" text="Equilibrium"/>
        </EnumerationDomain>
        <Documentation>
          Always Equilibrium.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ElementSize" command="SetElementSize"
          number_of_elements="1" default_values="0">
        <Documentation>
          The elements' edge (m); they are smaller at tight bends. 0 solves a volume mesh as it is,
          and refines any other mesh where an estimate of the error asks.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="LargeDeflection" command="SetLargeDeflection"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Whether to balance the deformed shape. Off, the analysis is linear, which holds only
          for small turns, and a pressure does not follow the surface.
        </Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Mesh and load steps">
        <Property name="ElementSize"/>
        <Property name="LargeDeflection"/>
        <Property name="LoadSteps"/>
        <Property name="Tolerance"/>
      </PropertyGroup>
      <PropertyGroup label="Computing">
        <Property name="NumberOfThreads"/>
        <Property name="CacheSize"/>
        <Property name="CheckpointFolder"/>
        <Property name="CheckpointsKept"/>
      </PropertyGroup>
      <PropertyGroup label="This run (after Apply)">
        <Property name="NumberOfParticles"/>
        <Property name="MemoryNeededMiB"/>
      </PropertyGroup>
      <OutputPort name="Mesh" index="0"/>
      <OutputPort name="History" index="1"/>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
        <View type="None" port="1"/>
        <Representation view="XYChartView" type="HistoryChart" port="1"/>
      </Hints>
    </ParticleSourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
