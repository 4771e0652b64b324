"""The questions that pages, the command line and Python all ask of a saved fit."""
