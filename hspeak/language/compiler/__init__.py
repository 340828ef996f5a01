"""From tokens to checked, typed trees. `program.compile_program` runs the stages in order."""
