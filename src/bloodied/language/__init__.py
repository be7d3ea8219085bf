"""The command language: text to typed commands, scripts, help and completion."""
