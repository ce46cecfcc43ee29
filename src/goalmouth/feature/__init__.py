"""Pure, vectorised functions from what is known when the ball is struck to numbers."""
