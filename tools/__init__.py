"""The command line, the balance lab and the art pipeline."""
