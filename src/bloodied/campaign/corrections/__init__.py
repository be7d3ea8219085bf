"""`amend`, `strike` and `insert`: the only replay of history."""
