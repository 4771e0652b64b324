"""Files in, checked tables out: one reader for each source, joined by `reading.read`."""
