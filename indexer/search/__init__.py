"""Finding a query's copies and related documents."""
