"""What every request goes through: signing in, limits, forms, refusals and rendering."""
