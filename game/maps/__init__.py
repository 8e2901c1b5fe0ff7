"""Maps in each of their forms, which all resolve to rows of terrain symbols and a list of buildings."""
