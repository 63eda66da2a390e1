"""The places from which a game written for release 1.0.0 imports."""
