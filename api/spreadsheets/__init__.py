"""Characters in from CSV files, workbooks and forum posts, and sheets and events out to CSV."""
