"""One module for each study: what it plays, and the numbers and typed findings that it gives."""
