"""Files in and out: the preview of an import, pasted entries, and what is sent to other people."""
