"""One file to one Document. `read.read_document` is the way in."""
