from compat.commands.declare import command

for i, n in enumerate(["exit thread", "kill script", "_assert"]):
    command(10000 + i, n)(lambda g, *a: 0)
