"""Many random matches, checked as they play."""
