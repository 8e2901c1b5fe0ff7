"""Playing many matches: worker pools, the cluster and the result store."""
