"""The classroom beam and the three blocks, in one state file."""

from classroom_beam import classroom_beam
from showing import output_folder, save
from three_blocks import three_blocks

save(output_folder(), "demo", classroom_beam=classroom_beam(), three_blocks=three_blocks())
