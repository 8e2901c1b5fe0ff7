"""What a general senses, how it decides, and how decisions become orders."""
