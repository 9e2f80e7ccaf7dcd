"""Writers. Each takes tables in order through `write`, and completes its files in `finish`."""
