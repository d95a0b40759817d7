"""Charts and diagrams, laid out once as marks that paper, web pages and the window all draw."""
