"""What records say, auction by auction: `splits` and `auctions`."""
