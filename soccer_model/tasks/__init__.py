"""The slow jobs that the command line, the pages and Python start: files in, datasets out."""
