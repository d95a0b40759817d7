"""The Lists section: rating lists at any date, and the lists drawn from them."""
