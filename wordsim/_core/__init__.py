"""What every layer stands on: fixed parameters, model files, checks, threads and random streams."""
