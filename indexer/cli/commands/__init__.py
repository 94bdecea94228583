"""The commands, in a file for each job."""
