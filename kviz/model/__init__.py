"""What a run is made of: settings, a problem, frames and tables."""
