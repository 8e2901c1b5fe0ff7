"""What `crenel bench` measures: the simulation and the search, beside their peers, in CPU time."""
