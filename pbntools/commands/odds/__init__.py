"""The `odds` commands: exact chances, beside simulated or observed ones."""
