"""The play table. Nothing here can reach the editor or its pages, so this is all that a guest is ever served by."""
