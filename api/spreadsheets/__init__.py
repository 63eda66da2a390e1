"""Characters in from CSV and .xlsx files, and sheets and events out to CSV."""
