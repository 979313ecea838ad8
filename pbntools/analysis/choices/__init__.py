"""What should I do? Leads, contracts and calls, tried double dummy on the same deals."""
