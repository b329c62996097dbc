"""Knowledge bases, each read into claims behind one protocol."""
