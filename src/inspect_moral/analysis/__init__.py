"""From logs to shares, shifts, controls and contrasts: the one analysis behind every command.

`logs.load_series` reads logs into series, each one arm under one setup. `effects` sets arms against their
baselines and controls, and `comparison` one set of logs against another. What a series measures is up to its
instrument, in `instruments/`.
"""
