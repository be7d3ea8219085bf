"""A second reading of how a fight is played out, written from rules F-1 to F-5 and using only the public API."""
