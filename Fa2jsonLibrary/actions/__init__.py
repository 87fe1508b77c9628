"""How each kind of step is taken. Keywords and replays both come here, through `table.take`."""
