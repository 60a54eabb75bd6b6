"""Generated predictions and labels, and what the public evaluators make of them."""
