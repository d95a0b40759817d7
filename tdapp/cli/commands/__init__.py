"""One module a command, loaded only when asked for. Each defines `command`."""
