"""What generated code calls on as it runs, and what is known of a rulebook before any is written."""
