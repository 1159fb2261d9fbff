"""Steps that any exercise's catalogue may be built from, each with its mistakes."""
