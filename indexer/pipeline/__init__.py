"""What every job runs on: batches, worker processes, progress, and the check of an index's analyser."""
