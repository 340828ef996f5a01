"""Works out the kind of every variable, field and result, and writes that into the tree."""
