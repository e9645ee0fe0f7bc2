"""Reads game folders, block files and card lists into records that know where they came from."""
