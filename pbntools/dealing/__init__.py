"""The dealer: it turns a request into deals, and weighs a position's deals by the evidence."""
