"""What helps a modder: a starter mod, the schema and reference, explanations and diagrams."""
