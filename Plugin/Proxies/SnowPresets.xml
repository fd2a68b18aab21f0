<ServerManagerConfiguration>
  <ProxyGroup name="particle_materials">
    <Proxy name="Powder Snow" class="vtkParticleParameters"
        base_proxygroup="particle_materials" base_proxyname="Snow">
      <Documentation>
        Light, dry snow that bursts into dust.
      </Documentation>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="200" initial_string="Density" override="1">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="4.8e4" initial_string="YoungsModulus" override="1">
        <Documentation>
          Young's modulus (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalCompression" command="SetNumber" number_of_elements="1"
          default_values="0.019" initial_string="CriticalCompression" override="1">
        <Documentation>
          The compressive strain at which it starts to pack.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalStretch" command="SetNumber" number_of_elements="1"
          default_values="0.001" initial_string="CriticalStretch" override="1">
        <Documentation>
          The tensile strain at which it starts to break.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Wet Snow" class="vtkParticleParameters"
        base_proxygroup="particle_materials" base_proxyname="Snow">
      <Documentation>
        Heavy snow that holds together, and breaks into chunks.
      </Documentation>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="500" initial_string="Density" override="1">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="1.4e5" initial_string="YoungsModulus" override="1">
        <Documentation>
          Young's modulus (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalCompression" command="SetNumber" number_of_elements="1"
          default_values="0.04" initial_string="CriticalCompression" override="1">
        <Documentation>
          The compressive strain at which it starts to pack.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalStretch" command="SetNumber" number_of_elements="1"
          default_values="0.02" initial_string="CriticalStretch" override="1">
        <Documentation>
          The tensile strain at which it starts to break.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
    <Proxy name="Icy Snow" class="vtkParticleParameters"
        base_proxygroup="particle_materials" base_proxyname="Snow">
      <Documentation>
        Hard, stiff snow that cracks into plates.
      </Documentation>
      <DoubleVectorProperty name="Density" command="SetNumber" number_of_elements="1"
          default_values="700" initial_string="Density" override="1">
        <Documentation>
          Mass of a unit volume (kg/m³).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YoungsModulus" command="SetNumber" number_of_elements="1"
          default_values="3e6" initial_string="YoungsModulus" override="1">
        <Documentation>
          Young's modulus (Pa).
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalCompression" command="SetNumber" number_of_elements="1"
          default_values="0.025" initial_string="CriticalCompression" override="1">
        <Documentation>
          The compressive strain at which it starts to pack.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalStretch" command="SetNumber" number_of_elements="1"
          default_values="0.0075" initial_string="CriticalStretch" override="1">
        <Documentation>
          The tensile strain at which it starts to break.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
