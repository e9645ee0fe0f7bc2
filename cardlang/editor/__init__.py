"""The language server, for VS Code, Neovim, Helix and other text editors."""
