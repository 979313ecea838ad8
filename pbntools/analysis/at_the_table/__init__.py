"""What happened at the table: contracts, results and scores, and the boards behind them."""
