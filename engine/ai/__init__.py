"""Decision-making algorithms over named senses."""
