"""The parts of Crenel that know no game: entities, rules files, space, AI algorithms and drawing."""
