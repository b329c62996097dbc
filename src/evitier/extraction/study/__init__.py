"""What an abstract says of its study: a module for each fact."""
