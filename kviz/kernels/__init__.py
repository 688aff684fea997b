"""The fast NumPy behind the algorithms. Nothing here knows of frames or wording."""
