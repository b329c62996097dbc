"""What readers do with papers: review levels and findings, write notes, and keep collections."""
