"""For tests that meet the odds only on their way to something else."""

from api.routes import forecast as routes

FEW = 10


def with_few_runs(monkeypatch):
    """The forecasts that this process serves are real ones, from a small sample."""
    forecast = routes.forecast
    monkeypatch.setattr(routes, "forecast", lambda situation, runs=FEW: forecast(situation, min(runs, FEW)))
    monkeypatch.setattr(routes, "_odds", routes._odds.__wrapped__)  # Or later tests would be given these.
