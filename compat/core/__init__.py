"""What scripts need with or without a world: variables, randomness, faults and events."""
