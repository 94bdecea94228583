"""The functions and the Index class that `indexer` exports."""
