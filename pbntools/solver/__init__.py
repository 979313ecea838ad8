"""Double dummy: the one door to the solver DDS."""
