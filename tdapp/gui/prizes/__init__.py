"""The Prizes tab."""
