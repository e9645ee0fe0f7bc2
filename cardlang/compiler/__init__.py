"""Turns syntax trees into effect objects, checking names and types, and effect objects back into English."""
