"""The published simulations: models in, findings out."""
