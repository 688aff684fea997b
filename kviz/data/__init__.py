"""Data sets: examples, generators and the file reader."""
