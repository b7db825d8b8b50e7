"""The parts of `deploy/local-cluster`. Linux and the standard library only."""
