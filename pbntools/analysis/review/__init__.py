"""One player's decisions, each judged on what could be seen and again in hindsight."""
