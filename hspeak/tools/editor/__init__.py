"""`hspeak lsp`: help as you type, in any editor that speaks the Language Server Protocol."""
