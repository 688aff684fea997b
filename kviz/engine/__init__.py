"""From unchecked input to a stream of frames."""
