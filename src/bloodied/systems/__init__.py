"""The built-in rule systems. Each imports only `kit`, and registers as any other package would."""
