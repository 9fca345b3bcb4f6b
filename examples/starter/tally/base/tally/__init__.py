"""A household's ledger."""
