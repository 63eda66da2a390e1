"""The projections, one in each module, and the views and reports that are made from the log."""
