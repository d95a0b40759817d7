"""Who will win: a grade in progress, a knock-out, or a Swiss field."""
