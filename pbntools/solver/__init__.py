"""Double dummy: what a solver answers, the solver DDS, and where its batches run."""
