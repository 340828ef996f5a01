"""The resumable form: scripts as numbered blocks and slots, in no language in particular."""
