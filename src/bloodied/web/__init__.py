"""The table in a browser. It names no system: all is drawn from the neutral view and the field lists."""
