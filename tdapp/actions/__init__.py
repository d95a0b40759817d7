"""What a person does, one function each, shared by the window and the command line."""
