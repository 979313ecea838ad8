"""The model of experts' play: the chance of each legal card, from what its player can see."""
