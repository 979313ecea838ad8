"""Whether deals look random: `fairness`."""
