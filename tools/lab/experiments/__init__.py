"""The lab's experiments: which matches each plays, and what it concludes."""
