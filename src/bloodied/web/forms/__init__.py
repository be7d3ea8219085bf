"""Forms made from commands' fields, and the commands that they stand for once they are filled in."""
