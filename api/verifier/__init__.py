"""The verifier in one HTML file: our own rules and audit, run by Pyodide in the player's browser."""
