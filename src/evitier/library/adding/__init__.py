"""Getting papers into the library, once each, with an account of what happened."""
