"""Saved set-ups whose declarations are damaged."""

import json

from damage import damaged
from paraview import simple
from scenes import NO_GRAVITY, body, box, dem, held_up_to, in_region, mpm, points, polyline, poured
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLPolyDataWriter

END = 0.002
SOLVERS = {
    "DEM": lambda inputs: dem(inputs, END, Spacing=0.125),
    "MPM": lambda inputs: mpm(inputs, END, CellSize=0.25),
    "FEA": lambda inputs: simple.FEASolver(
        Input=inputs, ElementSize=0.5, LoadSteps=1, Gravity=NO_GRAVITY
    ),
}
NUMBERS = [0, -1, 1, 2, 0.5, 1e-30, 1e-300, 1e30, -1e30, 1e308, 2**31, -(2**31) - 1, 2**64]
WORDS = [
    "", "Body", "Support", "Load", "Wall", "Start", "Elastic", "Rigid", "Sand", "Liquid", "Springs",
    "Box", "Sphere", "Plane", "Cylinder", "WholeBody", "ArrayRange", "Pressure", "Attractor",
]  # fmt: skip
OTHERS = [None, True, False, [], {}, [0], [[]], [0, 0, 0], [1, 1, 0, 0], [1e30] * 3, ["a"] * 3]
# Stands for a value that is nested too deeply for Python to write.
DEEP = "deeply nested"


def block(material="Elastic", **parameters):
    return body(box((0, 0), (1, 0.5)), material, **parameters)


def supported(kind, **region):
    graded = simple.Calculator(Input=box((0, 0), (1, 0.5)), ResultArrayName="X", Function="coordsX")
    support = simple.ParticleSupport(Input=body(graded), Displacement=[0.001, 0, 0])
    support.Schedule = [0, 0, 1, 1]
    return in_region(support, kind, **region)


def loaded(kind, **properties):
    load = simple.ParticleLoad(Input=held_up_to(block(), 0), Type=kind, **properties)
    load.Schedule = [0, 0, 0.001, 1]
    return in_region(load, "Plane", Origin=[0.75, 0, 0], Normal=[-1, 0, 0])


def ground(**properties):
    return simple.ParticleWall(Input=polyline((-1, 0), (2, 0)), **properties)


def originals():
    """By name: a set-up, and the solvers that run it."""
    found = {kind: (block(kind), ["DEM", "MPM"]) for kind in ("Brittle", "Sand", "Liquid", "Rigid")}
    found |= {kind: (block(kind), ["MPM"]) for kind in ("Snow", "Metal")}
    found["Springs"] = block("Springs"), ["DEM"]
    grain = body(points([[0, 0, 0]]), "Rigid", Radius=0.05, YoungsModulus=1e6)
    found["grains"] = poured(grain, 5, (0, 0), (1, 1)), ["DEM"]
    found["blocks"] = poured(block(), 2, (0, 0), (4, 4), InsertionRate=1000), ["DEM"]
    for setup in (
        supported("Box", Position=[-1, -1, -1], Length=[1.3, 2, 2]),
        supported("Sphere", Center=[0, 0, 0], Radius=0.4),
        supported("Cylinder", Center=[0, 0, 0], Axis=[0, 0, 1], Radius=0.4),
        supported("Array Range", ArrayName="X", Minimum=0, Maximum=0.3),
        loaded("Force", Force=[0, -10, 0]),
        loaded("Pressure", Pressure=10),
        loaded("Acceleration", Acceleration=[0, -1, 0]),
        loaded("Attractor", Strength=1, Softening=1),
    ):
        found[f"constraint {len(found)}"] = setup, list(SOLVERS)
    moving = {"Velocity": [0.1, 0, 0], "AngularVelocity": [0, 0, 0.1], "Schedule": [0, 0, 1, 1]}
    found["wall"] = ground(**moving), ["DEM", "MPM"]
    found["wall on a path"] = ground(), ["DEM", "MPM"]
    return found


def declarations_of(data):
    return data.GetFieldData().GetAbstractArray("ParticleMechanics")


def save(data, file):
    writer = vtkXMLPolyDataWriter()
    writer.SetInputData(data)
    writer.SetFileName(str(file))
    writer.Write()


def prepare(samples):
    for name, (setup, solvers) in originals().items():
        setup.UpdatePipeline()
        data = setup.GetClientSideObject().GetOutputDataObject(0)
        if name == "wall on a path":
            path = [[0, 0.1, 0, 0, 0, 0, 0.1], [0.001, 0, 0.1, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0]]
            wall = json.loads(declarations_of(data).GetValue(0))
            declarations_of(data).SetValue(0, json.dumps(wall | {"Path": path}))
        for solver in solvers:
            save(data, samples / f"{solver} {name}.vtp")


def places_in(value, path=""):
    """Each holder in a tree of JSON, with a key of it and the path to that."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key, f"{path}/{key}"
        if isinstance(value[key], dict | list):
            yield from places_in(value[key], f"{path}/{key}")


def damaged_value(text, random):
    declaration = json.loads(text)
    holder, key, path = random.choice(list(places_in(declaration)))
    alike = WORDS if isinstance(holder[key], str) else NUMBERS
    if random.random() < 0.1:
        del holder[key]
        return json.dumps(declaration).encode(), f"{path} lost"
    holder[key] = random.choice(random.choices([alike, OTHERS, [DEEP]], [14, 5, 1])[0])
    text = json.dumps(declaration).replace(f'"{DEEP}"', "[" * 200_000 + "]" * 200_000)
    return text.encode(), f"{path} is {holder[key]!r}"


def make(samples, folder, random):
    sample = random.choice(sorted(samples.iterdir()))
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(sample))
    reader.Update()
    declarations = declarations_of(reader.GetOutput())
    index = random.randrange(declarations.GetNumberOfValues())
    damage = damaged if random.random() < 0.1 else damaged_value
    text, way = damage(declarations.GetValue(index).encode(), random)
    # In a file, a zero byte ends a string, and VTK's own reader crashes on one too many.
    declarations.SetValue(index, text.replace(b"\0", b""))
    save(reader.GetOutput(), folder / sample.name)
    goes_on = random.random() < 0.2

    def read(look_at):
        setup = simple.XMLPolyDataReader(FileName=[str(folder / sample.name)])
        if "wall" in sample.name:
            inputs = [block(), setup]
        else:
            inputs = [simple.ParticleLoad(Input=setup, Type="Acceleration") if goes_on else setup]
        look_at(SOLVERS[sample.name[:3]](inputs), [0, 1])

    return f"{sample.name}, declaration {index}: {way}", read
