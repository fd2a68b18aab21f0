<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="ParticleTableReader" label="Particle Table Reader"
        class="vtkParticleTableReader">
      <Documentation short_help="Read a table of particles, or a LAMMPS dump.">
        Reads delimited text as people save it, or a text dump of LAMMPS or LIGGGHTS, as a table
        for Particle Body. An empty cell stays empty.
      </Documentation>
      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
          default_values="" panel_visibility="advanced">
        <FileListDomain name="files"/>
        <Documentation>
          The file. Each snapshot of a dump is a time step.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="TimestepValues" repeatable="1" information_only="1">
        <TimeStepsInformationHelper/>
      </DoubleVectorProperty>
      <Hints>
        <ReaderFactory extensions="csv tsv txt dat dump lammpstrj liggghts"
            filename_patterns="dump*" file_description="Particle tables and LAMMPS dumps"/>
        <View type="SpreadSheetView"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
