"""A model's second reading of a message. It may fill what the rules missed, as far as the words bear it out."""
