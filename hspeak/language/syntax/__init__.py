"""From files to tokens, and from tokens to forms. Only `grammar` touches PLY."""
