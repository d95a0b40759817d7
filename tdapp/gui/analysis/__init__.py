"""The Analysis section: other rating models, and the evidence for choosing between them."""
