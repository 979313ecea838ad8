"""The models of how experts bid and lead, and the means to train, test and store them."""
