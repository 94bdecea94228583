"""What the stages run on: a folder of finished files, the corpus in parts, a shuffle, and workers."""
