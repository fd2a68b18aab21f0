<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <PVRepresentationProxy name="ParticlesRepresentation" class="vtkPVCompositeRepresentation"
        processes="client|renderserver|dataserver"
        base_proxygroup="representations" base_proxyname="GeometryRepresentation">
      <Hints>
        <InitializationHelper class="vtkParticleLook" of="Particles"/>
      </Hints>
    </PVRepresentationProxy>
    <PVRepresentationProxy name="ParticleWallsRepresentation" class="vtkPVCompositeRepresentation"
        processes="client|renderserver|dataserver"
        base_proxygroup="representations" base_proxyname="GeometryRepresentation">
      <Hints>
        <InitializationHelper class="vtkParticleLook" of="Walls"/>
      </Hints>
    </PVRepresentationProxy>
    <PVRepresentationProxy name="ParticleSupportRepresentation" class="vtkPVCompositeRepresentation"
        processes="client|renderserver|dataserver"
        base_proxygroup="representations" base_proxyname="GeometryRepresentation">
      <Hints>
        <InitializationHelper class="vtkParticleLook" of="Support"/>
      </Hints>
    </PVRepresentationProxy>
    <PVRepresentationProxy name="ParticleLoadRepresentation" class="vtkPVCompositeRepresentation"
        processes="client|renderserver|dataserver"
        base_proxygroup="representations" base_proxyname="GeometryRepresentation">
      <Hints>
        <InitializationHelper class="vtkParticleLook" of="Load"/>
      </Hints>
    </PVRepresentationProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
