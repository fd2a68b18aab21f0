<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ParticleWall" label="Particle Wall" class="vtkParticleWall">
      <Documentation short_help="Make a surface a wall.">
        Makes its input a rigid wall that stops particles from both sides. A Box is a container.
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
          Any surface, open or closed. In a 2D run: lines or polygons in the plane, or a surface
          that the plane cuts.
        </Documentation>
      </InputProperty>
      <DoubleVectorProperty name="Friction" command="SetFriction" number_of_elements="1"
          default_values="0.3">
        <Documentation>
          Coulomb's coefficient; 0 lets material slip.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Restitution" command="SetRestitution" number_of_elements="1"
          default_values="1">
        <Documentation>
          The share of its speed that a particle keeps in a head-on bounce, in DEM Solver and for
          a Rigid body in MPM Solver. The lower of this and the material's counts. An Elastic or
          Brittle body rebounds by its own elasticity.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Sticky" command="SetSticky" number_of_elements="1"
          default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Whether material that touches the wall moves with it.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Outlet" command="SetOutlet" number_of_elements="1"
          default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Whether it removes the material that touches it, and stops nothing. History counts what
          it has taken.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="FollowInput" command="SetFollowInput" number_of_elements="1"
          default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Whether the wall follows an input that moves over time, which must be rigidly. Off,
          the input is read at its first time.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Velocity" command="SetVelocity" number_of_elements="3"
          default_values="0 0 0">
        <Documentation>
          Of the wall (m/s).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="AngularVelocity" command="SetAngularVelocity"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>
          About Pivot (rad/s).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Pivot" command="SetPivot" number_of_elements="3"
          default_values="0 0 0">
        <Documentation>
          The point (m) about which the wall turns. It travels with Velocity.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Schedule" command="AddScheduleValue"
          clean_command="ClearSchedule" repeat_command="1" number_of_elements="0"
          number_of_elements_per_command="1">
        <Documentation>
          Time, factor, time, factor, and so on; linear between the pairs and constant beyond
          them. It scales both velocities. If empty, it is 1.
        </Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Surface">
        <Property name="Friction"/>
        <Property name="Restitution"/>
        <Property name="Sticky"/>
        <Property name="Outlet"/>
      </PropertyGroup>
      <PropertyGroup label="Motion">
        <Property name="FollowInput"/>
        <Property name="Velocity"/>
        <Property name="AngularVelocity"/>
        <Property name="Pivot"/>
      </PropertyGroup>
      <PropertyGroup label="Schedule: time, factor, time, factor">
        <Property name="Schedule"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Particle Mechanics"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
